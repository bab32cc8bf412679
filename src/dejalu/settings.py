"""The choices that change a result."""

from dataclasses import dataclass
from fnmatch import fnmatchcase


@dataclass(frozen=True)
class Settings:
    sources_only: bool = False
    min_words: int = 0
    ignore: tuple[str, ...] = ()
    count_quotations: bool = False

    def ignores(self, id: str) -> bool:
        return any(self.pattern_matches(pattern, id) for pattern in self.ignore)

    @staticmethod
    def pattern_matches(pattern: str, id: str) -> bool:
        """A source may be named by its id, by a path that ends in its id, or with wildcards."""
        return f"/{pattern}".endswith(f"/{id}") or fnmatchcase(f"/{id}", f"*/{pattern}")

    def __str__(self) -> str:
        return (
            f"sources-only:{'yes' if self.sources_only else 'no'}|min-words:{self.min_words}"
            f"|count-quotations:{'yes' if self.count_quotations else 'no'}"
            f"|ignore:{','.join(ascii(pattern)[1:-1] for pattern in sorted(self.ignore))}"
        )
