import datetime
import io
import zipfile

import openpyxl
import pytest
import xlsxwriter

from kmeans_gui.errors import LimitError, ReadError
from kmeans_gui.tables.options import ReadOptions
from kmeans_gui.tables.reading import preview, read_table

TABLE = [["name", "x", "y"], *([f"row {n}", n / 4, n * n] for n in range(1, 7))]


@pytest.fixture
def book(tmp_path):
    def save(**sheets):
        workbook = openpyxl.Workbook(write_only=True)
        for name, rows in sheets.items():
            sheet = workbook.create_sheet(name)
            for row in rows:
                sheet.append(row)
        workbook.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save


def test_the_first_sheet_with_a_numeric_table_opens_and_another_can_be_chosen(book):
    path = book(blank=[], cover=[["Survey"], ["Year", 2024], ["Rows", 6]], data=TABLE, more=TABLE[:3])
    table = read_table(path)
    assert (table.options.sheet, table.sheets, table.n_rows) == (
        "data",
        ("blank", "cover", "data", "more"),
        6,
    )
    assert read_table(path, ReadOptions(sheet="more")).n_rows == 2
    with pytest.raises(ReadError, match="no sheet “gone”"):
        read_table(path, ReadOptions(sheet="gone"))
    assert preview(path, ReadOptions(sheet="blank")).sheets == table.sheets


def test_a_report_gives_the_table_inside_it(book, cells):
    clean = cells(read_table(book(data=TABLE)))
    rows = [
        [],
        ["Survey 2024"],
        [],
        *TABLE[:3],
        [],
        *TABLE[3:],
        ["Total", 5.25, 91],
        [],
        ["Source: a survey"],
    ]
    table = read_table(book(data=[[None, *row] for row in rows]))
    assert cells(table) == clean
    assert table.options.skip_rows == 3


@pytest.mark.parametrize(
    "above", [[], [["a", "b", "c", "d", "e", "f"]], [["A title"], ["a", "b", "c", "d", "e", "f"]]]
)
def test_cells_read_as_the_spreadsheet_shows_them(book, cells, above):
    day = datetime.datetime(2020, 1, 2)
    rows = [
        [0.1 + 0.2, 1.23456789012e-7, "007", day, datetime.time(3, 4), 1],
        [5.0, "unknown", "12", day, datetime.time(5, 6), "NA"],
        [1.1 * 1.1, 0.123456789012345, "13", day, None, 2],
    ]
    assert cells(read_table(book(data=above + rows)))[1:] == [
        ["0.3", "1.23456789012e-7", "007", "2020-01-02", "03:04:00", "1"],
        ["5", "unknown", "12", "2020-01-02", "05:06:00", "NA"],
        ["1.21", "0.123456789012345", "13", "2020-01-02", "", "2"],
    ]


def test_years_can_name_the_columns(book, cells):
    assert cells(read_table(book(data=[["land", 2019, 2020], ["Chad", 1.5, 2], ["Peru", 3, 4]])))[0] == [
        "land",
        "2019",
        "2020",
    ]


def test_dates_can_name_the_columns(book, cells):
    rows = [["shop", datetime.date(2020, 1, 1), datetime.date(2020, 2, 1)], ["a", 1.5, 2], ["b", 3, 4]]
    assert cells(read_table(book(data=rows)))[0] == ["shop", "2020-01-01", "2020-02-01"]


def test_a_stray_cell_far_away_is_refused_but_far_formatting_is_not(tmp_path):
    workbook = openpyxl.Workbook()
    for row in TABLE:
        workbook.active.append(row)
    workbook.active["XFD1048576"].number_format = "0.0"
    workbook.save(tmp_path / "book.xlsx")
    assert read_table(tmp_path / "book.xlsx").n_rows == 6
    workbook.active["XFD1048576"] = "oops"
    workbook.save(tmp_path / "book.xlsx")
    with pytest.raises(LimitError, match="stray cells"):
        read_table(tmp_path / "book.xlsx")


@pytest.mark.parametrize(
    "lie",
    [(b'r="C7"', b'r="XFD1048576"'), (b'uniqueCount="', b'uniqueCount="99999999999')],
)
def test_a_workbook_that_misstates_its_size_is_refused(tmp_path, lie):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        for index, row in enumerate(TABLE):
            sheet.write_row(index, 0, row)
    with (
        zipfile.ZipFile(tmp_path / "book.xlsx") as honest,
        zipfile.ZipFile(tmp_path / "lying.xlsx", "w") as lying,
    ):
        for member in honest.namelist():
            lying.writestr(member, honest.read(member).replace(*lie))
    with pytest.raises(LimitError, match="memory"):
        read_table(tmp_path / "lying.xlsx")


def test_a_long_sheet_is_read_whole_under_its_title_and_previewed_from_its_top(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "long.xlsx") as workbook:
        chart = workbook.add_chart({"type": "bar"})
        chart.add_series({"values": "=data!$B$4:$B$9"})
        workbook.add_chartsheet().set_chart(chart)
        sheet = workbook.add_worksheet("data")
        sheet.write("B1", "A survey")
        sheet.write_row("B3", ["x", "y"])
        sheet.write_column("B4", [n / 7 for n in range(5000)])
        sheet.write_column("C4", range(5000))
        sheet.write("A5000", "left")
        sheet.write("D5001", "right")
    table = read_table(tmp_path / "long.xlsx")
    assert [column.name for column in table.columns] == ["column 1", "x", "y", "column 4"]
    assert table.numbers("x") == pytest.approx([n / 7 for n in range(5000)], rel=1e-15)
    assert (table.text("column 1")[4996], table.text("column 4")[4997]) == ("left", "right")
    assert preview(tmp_path / "long.xlsx").names == ("x", "y")


def ods(rows):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest/>")
        file.writestr(
            "content.xml", f'<office:body><table:table table:name="a">{rows}</table:table></office:body>'
        )
    return packed.getvalue()


def test_an_ods_sheet_may_end_in_any_number_of_empty_cells_but_not_of_filled_ones(read):
    def row(times, *cells):
        return f'<table:table-row table:number-rows-repeated="{times}">{"".join(cells)}</table:table-row>'

    number = '<table:table-cell office:value-type="float" office:value="1.5"/>'
    gap = '<table:table-cell table:number-columns-repeated="16000"/>'
    table = row(5, number, number, gap)
    assert read(ods(table + row(1_000_000, gap))).n_rows == 5
    with pytest.raises(LimitError, match="stray cells"):
        read(ods(table + row(1_000_000, gap) + row(1, gap, number)))


def test_the_content_decides_the_format_not_the_extension(book, read):
    assert read(book(data=TABLE).read_bytes(), "table.XLS").n_rows == 6
    assert read("x\ty\n1\t2\n", "table.xls").n_rows == 1
