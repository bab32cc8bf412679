from dejalu.reading import documents


def test_only_the_chosen_file_of_a_folder_is_read(run, write, monkeypatch):
    for name in ("a.txt", "b.txt", "more/a.txt"):
        write(f"class/{name}", f"This is {name}")
    read, unparsed = [], documents.unparsed
    monkeypatch.setattr(documents, "unparsed", lambda *given: read.append(1) or unparsed(*given))
    assert run("text", "class", "--id", "more/a.txt") == (0, "This is more/a.txt", "")
    assert "no document with the id c.txt" in run("text", "class", "--id", "c.txt").err
    assert len(read) == 1


def test_a_document_of_a_dump_is_found_beside_other_files(run, write):
    write("class/a.txt", "A file")
    write("class/b.jsonl", '{"id": "7", "text": "A line"}\n')
    assert run("text", "class", "--id", "7").out == "A line"
