import random
import re
from collections import Counter

import pytest
from invented import pages, paragraphs, pdf

TITLE = "Tekwal Mills Ltd vs State Of Nandivara on 3 May, 2021"
# The lines above and below the text of page n of m.
LAYOUTS = {
    "bare number above": lambda n, m: ([f"{n}"], []),
    "bare number below": lambda n, m: ([], [f"{n}"]),
    "dashes, none on page 1": lambda n, m: ([f"- {n} -"] * (n > 1), []),
    "case and page": lambda n, m: ([], [f"W.P.(C) 77/2021      Page {n} of {m}"]),
    "header and number apart": lambda n, m: (["Crl.A. No. 9 of 2020"], [f"Page {n}"]),
    "odd and even": lambda n, m: (
        [f"[2021] 4 N.L.R. {n}", "Tekwal v. State"]
        if n % 2
        else [f"{n} [2021] 4 N.L.R.", "Reports"],
        [],
    ),
    "exporter": lambda n, m: ([], [f"Indian Kanoon - http://indiankanoon.org/doc/123/ {n}"]),
    "download stamp": lambda n, m: (
        [f"{n} wp-12-21.odt"],
        ["::: Uploaded on - 03/05/2021 ::: Downloaded on - 04/05/2021 10:11:12 :::"],
    ),
}
STAMP = (
    "Digitally signed by\nASHA RAO\nDate: 2021.05.03\n10:11:12 IST\nReason:\nSignature Not Verified"
)


def words(text):
    return " ".join(text.split())


def set_aside(judgment, kind):
    return [item.text for item in judgment.set_aside if item.kind == kind]


def laid_out(layout, seed):
    rng = random.Random(seed)
    blocks = paragraphs(seed, rng.randint(25, 45))
    bodies = pages(blocks, rng.randint(55, 95), rng.randint(18, 30))
    full = []
    for number, body in enumerate(bodies, 1):
        above, below = LAYOUTS[layout](number, len(bodies))
        full.append([*above, *body, *below])
    return blocks, bodies, full


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("form", ["pdf", "form feeds", "dump"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_furniture_goes_and_pages_and_paragraphs_stay(read, layout, form, seed):
    blocks, bodies, full = laid_out(layout, seed)
    joint = {"form feeds": "\f", "dump": "\n\n"}.get(form)
    data = joint.join("\n".join(page) for page in full) if joint else pdf(full)
    judgment = read(data, "a.txt" if joint else "a.pdf")
    assert judgment.text == "\n\n".join(blocks)
    limits = zip(judgment.page_starts, [*judgment.page_starts[1:], None], strict=True)
    assert [words(judgment.text[a:b]) for a, b in limits] == [" ".join(body) for body in bodies]
    assert [judgment.text[p.start : p.end].strip() for p in judgment.paragraphs] == blocks


@pytest.mark.parametrize("seed", range(40))
def test_no_character_is_lost_whatever_the_text(read, seed):
    rng = random.Random(seed)
    _, _, full = laid_out(rng.choice(list(LAYOUTS)), seed)
    noise = ["7", "(2 of 9)", "ORDER", STAMP, "1 Ibid.", "Act1", "re-", "\xa0", "Page 3 of 9", "²"]
    for page in full:
        for _ in range(rng.randint(0, 4)):
            page.insert(rng.randint(0, len(page)), rng.choice(noise))
    text = rng.choice(["\f", "\n", " ", ""]).join(rng.choice("\n\r").join(p) for p in full)
    judgment = read(text)
    kept = judgment.text + "".join(item.text for item in judgment.set_aside)
    assert Counter(re.sub(r"[\s-]", "", kept)) == Counter(re.sub(r"[\s-]", "", text))
    assert judgment.page_starts == sorted(judgment.page_starts)


@pytest.mark.parametrize("joint", ["\f", "\n\n"])
@pytest.mark.parametrize(
    ("top", "bottom"),
    [
        ("Issue No. {n}", ""),
        ("PW-{n}", "Point {n} is answered in the negative."),
        ("{n}.", "The appeal is dismissed."),
        (
            "Question {n}",
            "It is so ordered, and the parties\nshall bear their own costs in\nthis court.",
        ),
        ("Criminal Appeal No. 9 of 2020 was heard next.", "See the record at Page {n} of 40."),
    ],
)
def test_text_that_repeats_at_page_edges_is_not_furniture(read, top, bottom, joint):
    text = joint.join(
        "\n".join([top, *pages(paragraphs(n, 4, False), height=99)[0], bottom]).format(n=n)
        for n in range(1, 8)
    )
    judgment = read(text)
    assert not judgment.set_aside and words(judgment.text) == words(text)


def test_paragraphs_numbered_with_no_full_stop_are_not_pages(read):
    blocks = paragraphs(0, 24, numbered=False)
    judgment = read("".join(f"{n}\n{block}\n" for n, block in enumerate(blocks, 1)))
    assert not judgment.set_aside
    assert [p.number for p in judgment.paragraphs] == [str(n) for n in range(1, 25)]


@pytest.mark.parametrize("count", [3, 30])
def test_an_exporters_footer_glued_to_the_text(read, count):
    blocks = [TITLE, *paragraphs(1, count)]
    bodies = pages(blocks)
    footer = TITLE + "\nIndian Kanoon - http://indiankanoon.org/doc/55/ {}"
    judgment = read("".join("\n".join(b) + footer.format(n) for n, b in enumerate(bodies, 1)))
    assert words(judgment.text) == words(" ".join(blocks))
    assert len(judgment.page_starts) == len(bodies)


@pytest.mark.parametrize(
    "header",
    ["OMP No. 6/2023 (Asha Rao) District Judge, Page No.{} of 9 Kelapur", "{} ITA 23/Mum/2015"],
)
def test_a_header_poured_into_the_lines(read, header):
    blocks = paragraphs(2, 40)
    bodies = [" ".join(body) for body in pages(blocks)]
    poured = bodies[0] + "".join(f" {header.format(n)} {b}" for n, b in enumerate(bodies[1:], 2))
    judgment = read("\n".join(pages([poured], 90, 999)[0]))
    assert words(judgment.text) == words(" ".join(blocks))


def test_a_header_with_no_number_goes_but_the_courts_own_mention_stays(read):
    blocks = paragraphs(3, 50)
    blocks[20] += " The delay in ITA No.23/Mum/2015 is condoned."
    judgment = read(" ITA No.23/Mum/2015 ".join(" ".join(body) for body in pages(blocks)))
    assert words(judgment.text) == words(" ".join(blocks))


def test_a_watermark_in_the_middle_of_each_page(read):
    blocks = paragraphs(4)
    judgment = read(pdf([[*p[:9], "WEB COPY", *p[9:]] for p in pages(blocks)]), "a.pdf")
    assert words(judgment.text) == words(" ".join(blocks))


def test_a_signature_stamp_goes_but_talk_of_signatures_stays(read):
    talk = "The deed was digitally signed by the tenant. Its Date: is blank."
    judgment = read(f"The tenant had not paid the\n{STAMP}\nrent for a year. {talk}")
    assert judgment.text == f"The tenant had not paid the rent for a year. {talk}"
    assert " ".join(set_aside(judgment, "stamp")) == words(STAMP)


@pytest.mark.parametrize("form", ["pdf", "text"])
def test_footnotes_leave_the_sentence_that_they_interrupt(read, form):
    first = [
        "1. The Tribunal^1^ applied section 2 of the Rent Act, 1961^2^ to PW1 and",
        "held that the tenant, who had paid nothing for a year, was bound to",
        "^1^ Rent Control Tribunal, Kelapur, by its order",
        "dated 04.10.2020, (2020) 3 NLR 44.",
        "^2^ For short, the Act.",
    ]
    second = ["leave within the time allowed by the Act.", "2. We agree with that view."]
    text = "\f".join("\n".join(page) for page in (first, second)).replace("^", "")
    judgment = read(pdf([first, second]), "a.pdf") if form == "pdf" else read(text)
    assert judgment.text == (
        "1. The Tribunal applied section 2 of the Rent Act, 1961 to PW1 and held that the tenant, "
        "who had paid nothing for a year, was bound to leave within the time allowed by the Act."
        "\n\n2. We agree with that view."
    )
    assert [(i.text[2:], i.page) for i in judgment.set_aside if i.kind == "footnote"] == [
        (
            "Rent Control Tribunal, Kelapur, by its order dated 04.10.2020, (2020) 3 NLR 44.",
            1,
        ),
        ("For short, the Act.", 1),
    ]


def test_a_line_that_starts_with_a_number_is_no_footnote(read):
    text = "The evidence of PW1 and A1 is that it came on\n1 March 2020, and was then\fread."
    assert read(text).text == words(text)


@pytest.mark.parametrize("line", ["2(1)(b) applies here", "2 March 2020 saw", "2 SCC 44 was cited"])
@pytest.mark.parametrize("mark", ["12", "2"])
def test_a_raised_mark_does_not_make_the_text_below_it_a_footnote(read, line, mark):
    first = [f"The rule in that case^{mark}^ is of no help to the tenant, and", line, "to be so."]
    judgment = read(pdf([first, ["The appeal is dismissed."]]), "a.pdf")
    assert not judgment.set_aside and line in judgment.text


@pytest.mark.parametrize(
    ("given", "mended"),
    [
        ("the appel-\nlant", "the appellant"),
        ("a well-\nknown rule", "a well-known rule"),
        ("his cross-\r\nexamination", "his cross-examination"),
        ("its be-\nhaviour", "its behaviour"),
        ("the Appellant-\nCompany", "the Appellant-Company"),
        ("the year 1983-\n84", "the year 1983-84"),
        ("the pre-\nand post-trial stages", "the pre- and post-trial stages"),
        ("a sub-section, and this sub-\nsection", "a sub-section, and this sub-section"),
        ("its stock\xadin\xadtrade on NH\xad6", "its stock-in-trade on NH-6"),
        ("a rate of\n.5 per cent\n, no more", "a rate of .5 per cent, no more"),
        ("the ap\xadpel\xadlant", "the appellant"),
        ("the\xa0 of\ufb01ce", "the office"),
        (
            "banks \nunder \nagreements \ndated \n21.06.2010",
            "banks under agreements dated 21.06.2010",
        ),
        ("the notice under Section\n34. It came", "the notice under Section 34. It came"),
    ],
)
def test_lines_and_hyphens_are_mended(read, given, mended):
    assert (
        read(f"We have looked at {given} in full.").text == f"We have looked at {mended} in full."
    )


def test_as_given_changes_nothing(read):
    _, _, full = laid_out("case and page", 0)
    text = "\f".join("\r\n".join(page) for page in full)
    judgment = read(text, as_given=True)
    assert (judgment.text, judgment.set_aside) == (text, [])
    assert len(judgment.page_starts) == len(full)


def test_lists_parties_and_quoted_paragraphs_are_not_the_courts_own(read):
    a, b, c, d, e, f, g, h = paragraphs(5, 8, numbered=False)
    own = [
        f"1. {a} The grounds are:\n\n1. {b}\n\n2. {c}",
        f"2. {d}",
        f"2.1 {e} It was held:\n\n“2. {f}\n\n3. {g}”",
        f"3. {h}",
    ]
    judgment = read("\n\n".join(["1. Asha Rao\n2. Ravi Rao\nVersus\nThe State\nJUDGMENT", *own]))
    assert [judgment.text[p.start : p.end].strip() for p in judgment.paragraphs] == own
    assert [p.number for p in judgment.paragraphs] == ["1", "2", "2.1", "3"]
    assert judgment.paragraph_at(0) is None


def test_a_second_opinion_may_count_from_one_again(read):
    text = "\n\n".join([*paragraphs(6, 9), "RAO, J. (dissenting)", *paragraphs(7, 6)])
    assert [int(p.number) for p in read(text).paragraphs] == [*range(1, 10), *range(1, 7)]


def test_a_list_in_an_unnumbered_judgment_gives_no_paragraphs(read):
    blocks = paragraphs(8, 20, numbered=False)
    blocks[9:9] = ["The questions are these:", *paragraphs(9, 3)]
    assert read("\n\n".join(blocks)).paragraphs == []


def test_text_whose_number_is_missing_is_not_cited_to_the_paragraph_before(read):
    blocks = paragraphs(10, 8)
    blocks[4] = blocks[4].removeprefix("5. ")
    judgment = read("\n\n".join(blocks))
    cited = [judgment.paragraph_at(judgment.text.index(block) + 9) for block in blocks]
    assert cited == ["1", "2", "3", "4", None, "6", "7", "8"]


@pytest.mark.parametrize("after_jump", [1, 8])
def test_a_jump_in_the_numbers_never_gives_a_wrong_one(read, after_jump):
    blocks = paragraphs(11, 30)
    judgment = read("\n\n".join(blocks[:10] + blocks[-after_jump:]))
    assert judgment.paragraph_at(len(judgment.text) - 1) is None
    assert judgment.paragraph_at(0) == "1"


def test_a_reference_to_pages_of_an_exhibit_is_not_a_page_number(read):
    blocks = paragraphs(12, 8)
    blocks[2] += "\n\nAnnexure A, Page 1 of 12"
    blocks[6] += "\n\nAnnexure A, Page 2 of 12"
    assert read("\n\n".join(blocks)).text == "\n\n".join(blocks)
