"""The wording stage: fingerprints → trials → alignment, at each pair's home."""

from functools import partial

from distributed import Future

from dejalu.arrays.boxes import NO_BOXES
from dejalu.arrays.kernels import Table
from dejalu.cluster.fingerprints import find_leads
from dejalu.cluster.run import Run
from dejalu.cluster.shards import Plan, Shard
from dejalu.cluster.trials import after_trials


def by_wording(run: Run, side: str, in_class: bool) -> list[Future]:
    """The passages of the pairs that each shard is the home of."""

    def sift() -> list[Future]:
        leads = run.once(f"the search of {side}", lambda: find_leads(run, in_class))
        left = after_trials(run, leads, in_class)
        return run.route("Sending leads", NO_BOXES, partial(Plan.to_homes, in_class=in_class), left)

    def align() -> list[Future]:
        at_home = run.once(f"the trials of {side}", sift)
        guests = run.guests(run.ask("Asking for texts", Plan.texts_in, at_home))
        return run.each("Aligning", partial(_aligned, in_class), guests, at_home)

    return run.once(f"the wording of {side}", align)


def _aligned(in_class: bool, plan: Plan, guests: Shard, leads: Table) -> Table:
    frame = plan.frame(guests)
    return frame.outward(plan.comparison(guests).wording(frame.inward(leads), in_class))
