"""Finding the table in a text file, however it was saved."""

import pytest

from kmeans_gui.errors import ReadError

HEADER = "name,width,depth\n"
BODY = "ash,1.5,20\nelm,2.25,31\nfir,4,17\noak,3.5,46\n"
CLEAN = HEADER + BODY
ROWS = [line.split(",") for line in CLEAN.splitlines()]

SAME_TABLE = {
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "doubled carriage returns": CLEAN.replace("\n", "\r\r\n"),
    "mixed line ends": HEADER.replace("\n", "\r\n") + BODY.replace("\n", "\r", 1),
    "no last line end": CLEAN.strip(),
    "dos end mark": CLEAN + "\x1a",
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " "),
    "aligned": "  name  width\tdepth \n  ash   1.5   20\n  elm  2.25   31  \n fir 4 17\noak\t\t3.5 46\n",
    "doubled tabs": CLEAN.replace(",", "\t").replace("elm\t", "elm\t\t"),
    "all quoted": "".join('"' + '","'.join(row) + '"\n' for row in ROWS),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator on rows": HEADER + BODY.replace("\n", ",\n"),
    "trailing separator on header": HEADER.replace("\n", ",\n") + BODY,
    "trailing separator on one row": CLEAN.replace("31\n", "31,\n"),
    "trailing separator on most rows": HEADER + BODY.replace("\n", ",\n", 3),
    "empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "empty rows": "\n\n" + HEADER + "\n" + BODY.replace("fir", ",,\n  \nfir") + "\n,,\n",
    "title": "Trees of the park\n\n" + CLEAN,
    "title with commas": "Trees, bushes, and so on\n" + CLEAN,
    "title in a padded row": "Trees 2024,,\n,,\n" + CLEAN,
    "export details": "Exported:,2024-01-31,\nRows,4,\nBy,Parks office,\n\n" + CLEAN,
    "comments": "# trees, by hand\n# 1,2,3\n" + CLEAN.replace("fir", "# checked\nfir"),
    "commented header": "# " + CLEAN,
    "units": HEADER + ",(m),(cm)\n" + BODY,
    "bare units": HEADER + "text,m,cm\n" + BODY,
    "rule under the header": HEADER + "----,-----,-----\n" + BODY,
    "group names": ",size,\n" + CLEAN,
    "footnotes": CLEAN + "\nSource: the parks office\n* estimated, in part\n",
    "padded footnote": CLEAN + ",,\nSource: the parks office,,\n",
    "row count": CLEAN + "(4 rows)\n",
    "totals": CLEAN + "Total,11.25,114\n",
    "totals and mean": CLEAN + "Total,11.25,114\nAverage,2.81,28.5\nNote: in metres,,\n",
    "code fence": "```csv\n" + CLEAN + "```\n",
}


@pytest.mark.parametrize("content", SAME_TABLE.values(), ids=SAME_TABLE)
def test_a_file_saved_another_way_gives_the_clean_table(read, cells, content):
    assert cells(read(content)) == ROWS


@pytest.mark.parametrize(
    "kind", ["title", "comments", "units", "footnotes", "padded footnote", "totals", "empty rows"]
)
def test_whatever_is_skipped_is_reported(read, kind):
    assert any(note.startswith("Skipped") for note in read(SAME_TABLE[kind]).notes)


def test_a_clean_file_has_nothing_to_report(read):
    assert read(CLEAN + "\n").notes == ()


@pytest.mark.parametrize(
    ("content", "names", "n_rows"),
    [
        ("0\n2\n10\n12\n", ["column 1"], 4),
        ("1,2\n3,2\n4,5\n6,5\n", ["column 1", "column 2"], 4),
        ("1,2,3\n4,5,6\n7,8,9\n", ["column 1", "column 2", "column 3"], 3),
        ("0,1\n2,7\n5,3\n", ["column 1", "column 2"], 3),
        ("1.5,2.5\n", ["column 1", "column 2"], 1),
        ("x,y\n1,2\n", ["x", "y"], 1),
        (BODY, ["column 1", "column 2", "column 3"], 4),
        ("yew,NA,NA\n" + BODY, ["column 1", "column 2", "column 3"], 5),
        ("yew,,\n" + BODY, ["column 1", "column 2", "column 3"], 5),
        ("1,oops,3,4\n2,5,3,1\n7,7,2,0\n", ["column 1", "column 2", "column 3", "column 4"], 3),
        (HEADER + "yew,,\nbox,unknown,3\n" + BODY, ROWS[0], 6),
        ("name,size\nash,unknown\nelm,2\nfir,3\noak,9\n", ["name", "size"], 4),
        ("size\nunknown\n2\n3\n9\n7\n", ["size"], 5),
        ("x,y\n1,2\n3,4\nx,y\n5,6\n7,8\n", ["x", "y"], 5),
        ("country,2019,2020\nChad,1.5,2\nPeru,3,4\n", ["country", "2019", "2020"], 2),
        ("2019,2020,2021\n15,2,9\n3,4,1\n", ["2019", "2020", "2021"], 2),
        ("Output,,\nland,2019,2020\nChad,1.5,2\nPeru,3,4\n", ["land", "2019", "2020"], 2),
        (",output,output\nland,2019,2020\nChad,1.5,2\nPeru,3,4\n", ["land", "2019", "2020"], 2),
        ("shop,202011,202012,202101\na,5,7,1\nb,6,2,3\n", ["shop", "202011", "202012", "202101"], 2),
        ("shop,1,2,3\n" + "a,50,70,10\nb,60,20,30\n" * 5, ["shop", "1", "2", "3"], 10),
        ("al,1,2,3\n" + "bo,5,3,1\ncy,2,2,4\n" * 5, ["column 1", "column 2", "column 3", "column 4"], 11),
        ("| a | b |\n|---|---|\n| 1.5 | 2.5 |\n| 7 | 4 |\n", ["a", "b"], 2),
        ("born,died\n1901,1980\n1950,1999\n", ["born", "died"], 2),
        ("1901,1980\n1950,1999\n", ["column 1", "column 2"], 2),
        ("0,1,2\n1.5,2.5,0.1\n3.5,1.5,0.2\n", ["0", "1", "2"], 2),
        (",0,1\n0,15,25\n1,35,15\n", ["column 1", "0", "1"], 2),
        ("id,400,450,520\n1,.5,.7,.1\n2,.6,.2,.3\n", ["id", "400", "450", "520"], 2),
        ('"x" "y"\n"1" 1.5 2\n"2" 3.5 4\n', ["column 1", "x", "y"], 2),
        ("x,y\nash,1.5,2\nelm,3.5,4\n", ["column 1", "x", "y"], 2),
        ("# x y\n1.5 2\n3.5 4\n", ["x", "y"], 2),
        ("#,x\n1,2.5\n2,4\n", ["#", "x"], 2),
        ("% fat,% water\n1,2.5\n2,4\n", ["% fat", "% water"], 2),
        ("x,x,,x_2\n1,2,3,4\n", ["x", "x_3", "column 3", "x_2"], 1),
        ("*,^a.*$\n1,2\n", ["*", "^a.*$"], 1),
        ('"net\nweight",y\n1,2\n3,4\n', ["net weight", "y"], 2),
        (",old,,new,\nid,x,y,x,y\n1,2,3,4,5\n", ["id", "old x", "old y", "new x", "new y"], 1),
        ("name,a,b\nAl,5,1\nBo,2,4\nCy,5,3\nMax,5,2\n", ["name", "a", "b"], 4),
        ("film,a\nUp: One,5\nUp: Two,2\nBig,5\nUp: Three,\n", ["film", "a"], 4),
        ("item,a\npen,5\nink,2\nNotebook,\n", ["item", "a"], 3),
        ("# comment\n" * 400 + "x,y\n1,2\n", ["x", "y"], 1),
        ("colour,shape\nred,round\nblue,flat\n", ["colour", "shape"], 2),
        ("price\n1,5\n2,25\n3\n", ["price"], 3),
        ("unit price\n1.5\n2.25\n", ["unit price"], 2),
        ("address,n\n12345 High St,3\n67890 Low Rd,4\n", ["address", "n"], 2),
        ("Smith, Al;1,5\nJones, Bo;2,5\n", ["column 1", "column 2"], 2),
        ("5,1 3,5 1,4\n4,9 3,0 1,4\n", ["column 1", "column 2", "column 3"], 2),
        ("name,sales\nShell,380\nBP,240\nEni,130\nTotal,260.5\n", ["name", "sales"], 4),
        ("name,size\nash,1\nelm,2\nfir,\n", ["name", "size"], 3),
        ("x,y\n1,2\n2,7\n3,1\n4,4\n5,9\n15,23\n", ["x", "y"], 5),
        (",colour,shape\n1,red,round\n2,blue,flat\n", ["column 1", "colour", "shape"], 2),
        (",red\n1.5,blue\n2.5,red\n", ["column 1", "column 2"], 3),
        (",1,2,3,5,8,9\n71,0,0,1,0,4,2\n70,3,0,1,1,0,2\n", ["column 1", *"123589"], 2),
        ("Tree survey\nwidth depth\n1.5 2\n3.5 4\n", ["width", "depth"], 2),
        ("width depth\nm cm\n1.5 2\n3.5 4\n", ["width", "depth"], 2),
        ("=======\nx y\n-------\n1.5 2\n3.5 4\n-------\n", ["x", "y"], 2),
        ("name,x\n#1 fan,2\n#2 fan,3\n", ["name", "x"], 2),
    ],
)
def test_names_and_rows_are_told_apart(read, content, names, n_rows):
    table = read(content)
    assert ([column.name for column in table.columns], table.n_rows) == (names, n_rows)


@pytest.mark.parametrize(
    ("content", "line"),
    [
        (CLEAN.replace("elm,2.25,31", "elm,31"), 3),
        (CLEAN.replace("elm,2.25,31", "elm,2,25,31"), 3),
        (CLEAN.replace("elm,2.25,31", "elm"), 3),
        (CLEAN.replace("ash,1.5,20", "ash,20"), 2),
        (CLEAN + "yew,5", 6),
        ("Trees\n\n" + CLEAN.replace("fir,4,17", '"f\nir",4,17\nbox,1'), 8),
        ("x,y\n1,5,2,5\n3,5,4,5\n", 2),
        ("x,y,z\n1,2\n3,4\n", 2),
        ("1,2\n3,4,5\n6,7,8\n9,1,2\n", 1),
        ("1 2 3\n4 5\n6 7 8\n", 2),
    ],
)
def test_a_row_with_too_few_or_too_many_cells_is_named(read, content, line):
    with pytest.raises(ReadError, match=f"Line {line} of table.csv"):
        read(content)


@pytest.mark.parametrize("blank", ["\t", " "])
def test_blanks_collapse_only_where_that_makes_the_table_rectangular(read, blank):
    assert read("a,b,c\n1,,3\n4,5,6\n".replace(",", blank)).text("b") == ["", "5"]
    assert read("a,b,c\n1,,2,3\n4,5,6\n".replace(",", blank)).text("b") == ["2", "5"]


def test_an_empty_line_in_a_single_column_is_a_missing_value(read):
    assert read("x\n0\n2\n\n10\n12\n\n\n").text("x") == ["0", "2", "", "10", "12"]


@pytest.mark.parametrize(
    ("written", "cell"),
    [
        ('"a, b"', "a, b"),
        ('"say ""hi"""', 'say "hi"'),
        ('"two\r\nlines"', "two\r\nlines"),
        ('5" nail', '5" nail'),
        ('"Al" Smith', '"Al" Smith'),
        (' "a, b"', "a, b"),
        (" padded ", " padded "),
        ("x^", "x^"),
    ],
)
def test_quotes_never_merge_or_change_cells(read, written, cell):
    assert read(f"n,text\n1,{written}\n2,{written}\n3,z\n").text("text") == [cell, cell, "z"]


def test_options_overrule_what_was_found(read, cells):
    assert cells(read("1,2\n3,4\n", header=True)) == [["1", "2"], ["3", "4"]]
    assert cells(read("x,y\n3,4\n", header=False))[1:] == [["x", "y"], ["3", "4"]]
    assert cells(read("9,9\n8,8\nx,y\n3,4\n", skip_rows=2)) == [["x", "y"], ["3", "4"]]
    assert cells(read("x,y\n1,2\n3,4\n", skip_rows=2))[1:] == [["3", "4"]]
    assert cells(read("x:y\n3:4\n", separator=":")) == [["x", "y"], ["3", "4"]]


@pytest.mark.parametrize("content", SAME_TABLE.values(), ids=SAME_TABLE)
def test_the_options_as_used_read_the_file_the_same_again(read, cells, content):
    assert cells(read(content, **vars(read(content).options))) == ROWS


def test_skipping_every_row_is_explained(read):
    with pytest.raises(ReadError, match="Skip fewer rows"):
        read(CLEAN, skip_rows=99)
