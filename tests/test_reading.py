import codecs
import io
import json
import zipfile

import docx
import pytest
from invented import pages, paragraphs, pdf

import spacy_rrl
from spacy_rrl.limits import MAX_CHARACTERS

BLOCKS = paragraphs(0, 20)
PAGES = pages(BLOCKS)
TEXT = "\n\n".join(BLOCKS)
FRENCH = "Le tribunal rejette la demande et condamne le locataire aux frais de la procédure. " * 5
SHIFTED = [[codecs.encode(line, "rot13").replace("r", "#") for line in page] for page in PAGES]
SYMBOLS = [["".join(chr(33 + ord(c) % 26) for c in line) for line in page] for page in PAGES]
W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def word_file(body, **parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, xml in {"document": f"<w:body>{body}</w:body>", **parts}.items():
            archive.writestr(f"word/{name}.xml", f"<w:{name} {W}>{xml}</w:{name}>")
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "data", "status", "remedy"),
    [
        ("a.pdf", pdf([None, None]), "scanned", "OCR"),
        ("a.pdf", pdf(SHIFTED), "garbled", "OCR"),
        ("a.pdf", pdf(SYMBOLS), "garbled", "OCR"),
        ("a.pdf", pdf(pages([FRENCH])), "not_english", "translation"),
        ("a.txt", "न्यायालय ने अपील खारिज कर दी।".encode(), "not_english", "translation"),
        ("a.pdf", pdf(PAGES, encrypt="secret"), "encrypted", "password"),
        ("a.pdf", pdf(PAGES)[:-600], "truncated", "again"),
        ("a.pdf", b"\n<!DOCTYPE html><title>Just a moment</title>", "web_page", "again"),
        ("a.pdf", b"%PDF-1.4\n%x\nrubbish\n%%EOF", "unreadable", "another copy"),
        ("a.pdf", b"Access denied", "unreadable", "again"),
        ("a.pdf", pdf([[]]), "empty", "no text"),
        ("a.pdf", b"", "empty", "no text"),
        ("a.docx", word_file("")[:-30], "unreadable", "another copy"),
        ("a.doc", b"\xd0\xcf\x11\xe0" + bytes(99), "unreadable", "Save it as"),
        ("a.rtf", b"{\\rtf1 The appeal is allowed.}", "unreadable", "Save it as"),
        ("a.html", b"<script>go()</script>", "empty", "no text"),
        ("a.json", b'[{"id": 1, "text": "The appeal', "unreadable", "JSON"),
        ("a.jsonl", b'{"id": 1, "body": "Allowed."}', "unreadable", "It has: id, body"),
        ("a.jsonl", b"\n", "empty", "no judgments"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_labelled_says_why(read, name, data, status, remedy):
    judgment = read(data, name)
    assert (judgment.status, judgment.text) == (status, "")
    assert name in judgment.message and remedy in judgment.message


def test_the_limit_on_length(read):
    judgment = read(b"a " * (MAX_CHARACTERS // 2 + 1))
    assert judgment.status == "too_long" and "10,000,000" in judgment.message


def test_another_language_can_be_allowed(read):
    assert read(FRENCH, any_language=True).text == FRENCH.strip()


def test_a_caption_in_another_script_does_not_spoil_a_judgment(read):
    assert read(f"आयकर अपीलीय अधिकरण \x80\x81\x82\n\n{TEXT}").text.endswith(TEXT)


def test_a_partly_scanned_pdf_names_its_unread_pages(read):
    judgment = read(pdf([PAGES[0], None, None, [], PAGES[1], SYMBOLS[2]]), "a.pdf")
    assert (judgment.status, judgment.unread_pages) == ("ok", [2, 3, 6])
    assert "2-3, 6" in judgment.message
    assert judgment.page_at(len(judgment.text) - 1) == 5


@pytest.mark.parametrize("name", ["a.PDF", "download"])
def test_a_pdf_is_known_by_its_content(read, name):
    assert read(b"\xef\xbb\xbf\r\n" + pdf(PAGES) + b"\0\n", name).text == TEXT


def test_a_web_page_gives_its_judgment_and_lists_its_menus(read):
    body = "".join(f"<li>\n  {block[3:].replace('the', '<a>the</a>')}" for block in BLOCKS[:9])
    judgment = read(
        "<html><head><title>Site</title><style>p{}</style></head><body><nav>Home</nav>"
        f"<div>Sign in</div><main><h1>Rao &amp; Sons<br>v. State</h1><ol>{body}</ol>"
        "<!-- note --><script>go()</script></main><footer>Terms</footer>",
        "a.html",
    )
    assert judgment.text == "\n\n".join(["Rao & Sons\nv. State", *BLOCKS[:9]])
    assert [item.text for item in judgment.set_aside] == ["Home", "Sign in", "Terms"]


def test_page_numbers_in_a_fragment(read):
    parts = ["\n".join(page) for page in PAGES]
    spans = "".join(
        f'</p><span class="hidden_text">  {n}</span>\n\n<p>{part}'
        for n, part in enumerate(parts[1:], 2)
    )
    judgment = read(f"<pre>{parts[0]}</pre><p>{spans}", "a.html")
    assert judgment.text.split() == TEXT.split()
    assert len(judgment.page_starts) == len(PAGES)


def test_text_after_unclosed_or_early_tags_is_kept(read):
    html = "<body>" + "<font>" * 400 + f"{BLOCKS[0]}</body></html><p>{BLOCKS[1]}"
    assert read(html, "a.htm").text == "\n\n".join(BLOCKS[:2])


def test_word_numbers_its_paragraphs_itself(read):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "W.P. 7/2021"
    document.add_table(1, 1).cell(0, 0).text = "Rao v. State"
    for index, block in enumerate(BLOCKS):
        document.add_paragraph(block.partition(" ")[2], style="List Number")
        if index == 9:
            document.add_page_break()
    document.save(file := io.BytesIO())
    judgment = read(file.getvalue(), "a.docx")
    assert judgment.text == f"Rao v. State\n\n{TEXT}"
    assert [judgment.page_at(p.start) for p in judgment.paragraphs] == [1] * 10 + [2] * 10
    assert [(item.kind, item.text) for item in judgment.set_aside] == [("header", "W.P. 7/2021")]


def test_words_levels_footnotes_and_tracked_changes(read):
    levels = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{style}"/>'
        f'<w:lvlText w:val="{pattern}"/></w:lvl>'
        for depth, (style, pattern) in enumerate(
            [("decimal", "%1."), ("decimal", "%1.%2"), ("lowerRoman", "(%3)")]
        )
    )
    runs = (
        '<w:r><w:t>The Act</w:t><w:footnoteReference w:id="5"/></w:r>'
        "<w:del><w:r><w:delText> never</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t> applies.</w:t></w:r></w:ins>"
    )
    body = "".join(
        f'<w:p><w:pPr><w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="1"/></w:numPr></w:pPr>'
        f"{runs if depth == 1 else '<w:r><w:t>It is so.</w:t></w:r>'}</w:p>"
        for depth in (0, 1, 2, 2, 0)
    )
    data = word_file(
        body,
        numbering=f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>',
        footnotes='<w:footnote w:id="5"><w:p><w:r><w:t>Of 1961.</w:t></w:r></w:p></w:footnote>',
    )
    judgment = read(data, "a.docx")
    assert judgment.text.split("\n\n") == [
        *("1. It is so.", "1.1 The Act applies.", "(i) It is so.", "(ii) It is so.", "2. It is so.")
    ]
    assert judgment.set_aside[-1][:2] == ("footnote", "1 Of 1961.")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_lines_keep_ids_and_go_on_after_a_bad_line(tmp_path, encoding):
    lines = ['{"id": 0, "text": "See § 1.\u2028So."}', "{oops", "", '{"text": "Allowed \\ud83d."}']
    lines.append('{"id": "007", "text": "C."}')
    (tmp_path / "a.jsonl").write_bytes("\r\n".join(lines).encode(encoding))
    found = list(spacy_rrl.read(tmp_path / "a.jsonl", as_given=True))
    assert [(judgment.id, judgment.text) for judgment in found] == [
        *(
            (0, "See § 1.\u2028So."),
            ("a.jsonl:2", ""),
            ("a.jsonl:4", "Allowed \ufffd."),
            ("007", "C."),
        )
    ]
    assert "entry 2" in found[1].message


@pytest.mark.parametrize("indent", [None, 2])
def test_builds_and_opennyais_json(tmp_path, tasks, indent):
    (tmp_path / "a.json").write_text(json.dumps(tasks, indent=indent))
    found = spacy_rrl.read(tmp_path / "a.json", as_given=True)
    assert [(j.id, j.text) for j in found] == [(t["id"], t["data"]["text"]) for t in tasks]


def test_folders_are_read_in_order_and_no_file_is_passed_over_in_silence(tmp_path):
    for name in ["in/b.txt", "in/2019/b.txt", "in/c.doc", "in/.hidden", "in/~$lock.docx", "b.txt"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("Allowed.")
    (tmp_path / "in/loop").symlink_to(tmp_path / "in")
    (tmp_path / "none").mkdir()
    given = [tmp_path / name for name in ("in", "none", "b.txt", "in/b.txt")]
    assert [(judgment.id, judgment.status) for judgment in spacy_rrl.read(given)] == [
        *(("in/2019/b.txt", "ok"), ("in/b.txt", "ok"), ("in/c.doc", "unreadable")),
        *(("none", "empty"), ("b.txt", "ok"), (str(given[3]), "ok")),
    ]


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-16"),
        pdf(PAGES),
        json.dumps({"text": TEXT}).encode(),
        f"<pre>{TEXT}".encode(),
    ],
    ids=["text", "pdf", "json", "html"],
)
def test_standard_input(monkeypatch, data):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data))))
    assert [judgment.text for judgment in spacy_rrl.read("-")] == [TEXT]


def test_json_as_scrapers_and_pandas_write_it(read):
    judgment = read('{"id": 7.0,\n "text": "<p>The \\u001b[32mappeal is allowed."}', "a.json")
    assert (judgment.id, judgment.text) == (7, "The appeal is allowed.")
    assert read("// a note\n[\n{}\n]", "a.json").status == "unreadable"


@pytest.mark.parametrize("line_end", ["\r", "\r\n", "\r\r\n"])
def test_blank_lines_survive_any_line_ends(read, judgment, line_end):
    assert "\n\n" in read(judgment).text
    assert read(judgment.replace("\n", line_end)).text == read(judgment).text
