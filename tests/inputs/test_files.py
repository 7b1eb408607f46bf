"""A file as people save it gives the clean file's result, or a message that names the cause."""

import io
from fractions import Fraction

import openpyxl
import pytest

from inputs.class_list import Student, students_of
from inputs.errors import InputError
from inputs.files import read_file, read_text, sheet_names
from inputs.kinds.kind import table_from_file
from render.typeset import Typesetter
from tests.support import result, run
from tracers.assets import LANGUAGES

CLEAN = "編號,身高,重量,合格\n1,1.5,-2,是\n2,0.25,3,否\n3,4,10,是\n4,-1,7.5,否\n"
POINTS = [[Fraction(3, 2), -2], [Fraction(1, 4), 3], [4, 10], [-1, Fraction(15, 2)]]
FULL_WIDTH = {code: code + 0xFEE0 for code in map(ord, "0123456789,.-")}
AS_SAVED = {
    **{encoding: CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "gbk", "big5")},
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "   "),
    "full-width commas": CLEAN.replace(",", "，"),
    "full-width digits": CLEAN.translate(FULL_WIDTH),
    "mixed commas": CLEAN.replace("3,4,", "3，4，"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": CLEAN.replace("1.5", '"1,5"').replace("0.25", '"0,25"').replace("7.5", '"7,5"'),
    "fractions": CLEAN.replace("1.5", "3/2").replace("0.25", "1/4"),
    "typographic minus": CLEAN.replace("-", "−"),
    "title": f"第二章 作業\n\n{CLEAN}",
    "title padded by a spreadsheet": f"Homework 2,,,\n,,,\n{CLEAN}",
    "Excel's hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "no header": "1.5,-2,是\n0.25,3,否\n4,10,是\n-1,7.5,否",
    "empty rows": CLEAN.replace("\n", "\n\n"),
    "empty columns": "".join(f",{line.replace(',', ',,', 1)},\n" for line in CLEAN.splitlines()),
    "stray spaces": CLEAN.replace(",", " , "),
    "Windows lines": CLEAN.replace("\n", "\r\n"),
    "old Mac lines": CLEAN.replace("\n", "\r"),
    "Markdown": "```\n"
    + "".join(f"| {line.replace(',', ' | ')} |\n" for line in CLEAN.splitlines()).replace(
        "\n", "\n|---|---|---|---|\n", 1
    )
    + "```",
    "ideographic spaces": CLEAN.replace(",", "\u3000"),
    "no-break spaces": CLEAN.replace(",", "\xa0"),
    "enumeration commas": CLEAN.replace(",", "、"),
    "tabs and spaces": CLEAN.replace(",", "\t").replace("3\t4", "3 4"),
    "lined up, with spaces in names": CLEAN.replace(",", "  ").replace("身高", "height in m"),
    "printed by pandas or R": CLEAN.replace("編號,", "").replace(",", "  "),
    "remarks": CLEAN.replace("合格", "合格,备注").replace("否\n", "否,checked\n", 1),
    "names beside numbers": "学号,姓名,a,b,y\n21,甲,1.5,-2,是\n22,乙,0.25,3,否\n23,丙,4,10,是\n24,丁,-1,7.5,否",
    "words first": "是,1.5,-2\n否,0.25,3\n是,4,10\n否,-1,7.5",
    "y first": "y,x1,x2\n1,1.5,-2\n0,0.25,3\n1,4,10\n0,-1,7.5",
    "label in the middle": "a,label,b\n1.5,1,-2\n0.25,0,3\n4,1,10\n-1,0,7.5",
    "sideways": "x1 1.5 0.25 4 -1\nx2 -2 3 10 7.5\ny 1 -1 1 -1",
    "sideways and numbered": "  1 2 3 4\nX(1) 1.5 0.25 4 -1\nX(2) -2 3 10 7.5\nY 1 -1 1 -1",
    "as a set": "T = {((1.5, -2), +1), ((1/4, 3), -1), ((4, 10), +1), ((-1, 7.5), -1)}.",
    "as named points": "A（1.5，-2）是\nB（0.25，3）否\nC（4，10）是\nD（-1，7.5）否",
    "letter case": CLEAN.replace("-2,是", "-2,YES").replace("是", "Yes").replace("否", "no"),
    "0 and 1": CLEAN.replace("是", "1").replace("否", "0"),
    "plus and minus 1": CLEAN.replace("-2,是", "-2,+1").replace("是", "1").replace("否", "−1"),
    **{
        f"row numbers as {name}": CLEAN.replace("編號", name)
        for name in ("ID", "id", "序号", "No.", "", "CustomerID", "样本编号", "样本")
    },
}


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def message(lesson, source, **settings):
    with pytest.raises(InputError) as refusal:
        run(lesson, source, **settings)
    chinese, english = (Typesetter(language).message(refusal.value) for language in LANGUAGES)
    assert chinese != english
    return english


@pytest.mark.parametrize("form", AS_SAVED)
def test_the_clean_files_result(form):
    content = AS_SAVED[form]
    data = run("perceptron", table_from_file(content if isinstance(content, bytes) else content.encode())).data
    assert data.X.tolist() == POINTS
    assert data.y.tolist() == [1, -1, 1, -1]


def test_a_workbook_and_its_sheets():
    rows = [["Homework"], [], ["x", "y"], [0.1 + 0.2, 1], [2, -1]]
    assert run("perceptron", read_file(workbook(Notes=[], Data=rows))).data.X.tolist() == [[Fraction(3, 10)], [2]]
    both = workbook(First=rows, Second=[[5, 1], [6, -1]])
    assert sheet_names(both) == ["First", "Second"]
    assert read_file(both, "second") == (("5", "1"), ("6", "-1"))
    with pytest.raises(InputError, match="choose_sheet"):
        read_file(both)


@pytest.mark.parametrize(
    ("lesson", "text", "settings", "named"),
    [
        ("perceptron", "a,b,y\n1,2,1\n\n3,4o,-1\n5,6,1", {}, ["Row 4", "“b”", "“4o”"]),
        ("id3", "a,y\n1,u\n2,v\n3..5,u\n4,v", {}, ["Row 4", "“a”", "“3..5”"]),
        ("kmeans", "a,b\n1,2\n3,\n5,6", {}, ["Row 3", "“b”", "missing"]),
        ("kmeans", "a,b\n1,2\n3,NA\n5,6", {}, ["Row 3", "“b”", "missing"]),
        ("kmeans", "a,b\n1,2\n3,4,5\n5,6\n7,8", {}, ["Row 3", "“5”"]),
        ("kmeans", "a,b\n1,2\n3,4", {"k": 3}, ["k is 3", "2 rows"]),
        ("kmeans", "a;b\n1,234;2\n3;4", {}, ["“1,234”", "decimal"]),
        ("smo", "a,y\n1,u\n2,U", {}, ["one class", "“y”"]),
        ("smo", "a,y\n1,yes\n2,no\n3,yes\n4,no\n5,yse", {}, ["“yse”", "row 6"]),
        ("svd", ",2,3\n4,5,6\n7,8,9", {}, ["Row 1", "missing"]),
        ("smo", "y,a,b\nu,1,2\nv,3,4\nu,5,2", {}, ["“y”", "setting label"]),
        ("svd", "[[1, 2], [3, 4o]]\n", {}, ["Row 2", "“4o”"]),
        ("max-entropy", "red\ngreen\nblue", {}, ["“red”", "header"]),
        ("svd", "1,2\n3,1e999999999", {}, ["Row 2", "1e999999999"]),
        ("kd-search", "a,b\n1,2\n3,4", {"query": "1,2,3"}, ["query", "2 features"]),
    ],
)
def test_a_message_names_the_place(lesson, text, settings, named):
    said = message(lesson, text, **settings)
    assert [part for part in named if part not in said] == []


def test_none_and_na_can_be_categories():
    feature = run("id3", "region,y\nNA,u\nEU,v\nNone,v\nNA,u").data.features[0]
    assert feature.values == ("NA", "EU", "None")


def test_the_learner_can_change_how_a_table_is_read():
    text = "ID,a,y,b\n1,5,u,0\n2,6,v,1\n3,7,u,0"
    assert run("perceptron", text, label="y").data.X.tolist() == [[5, 0], [6, 1], [7, 0]]
    assert run("perceptron", text, label="y", features="ID, b").data.X.tolist() == [[1, 0], [2, 1], [3, 0]]
    assert run("perceptron", text, label="y", positive="v").data.y.tolist() == [-1, 1, -1]
    assert run("id3", text, label="y", categorical="a").data.features[0].values == ("5", "6", "7")
    assert len(run("kmeans", "1,2\n3,4\n5,6", header="yes").data.X) == 2


def test_all_features_count_and_the_plot_says_which_it_shows():
    played = run("kmeans", "a,b,c\n0,0,0\n0,0,9\n0,1,0\n0,1,9", axes="b, c")
    assert result(played)["labels"].tolist() == [1, 2, 1, 2]
    assert (
        Typesetter("en").text(played.replay.frame_at(0).columns[0][0].backdrop.note).startswith("Shows b and c; all 3")
    )


@pytest.mark.parametrize("text", ["序号,学号,姓名\n,7,Ann\n\n,8,Bo\n", "Class 2\nName\tStudent ID\nAnn\t7\nBo\t8"])
def test_a_class_list_gives_student_numbers_as_seeds(text):
    assert students_of(read_text(text)) == [Student("7", "Ann"), Student("8", "Bo")]


def test_a_plain_list_is_its_seeds():
    assert students_of(read_text("Ann Lee\nBo\n7")) == [Student("Ann Lee"), Student("Bo"), Student("7")]


@pytest.mark.parametrize(
    "text",
    [
        "[[1, 2], [-3, 4]]",
        "A = np.array([[1, 2],\n              [-3, 4]])",
        "[[ 1  2]\n [-3  4]]",
        "A = [1 2; -3 4];",
        "1, 2; -3, 4",
        "$A = \\begin{pmatrix} 1 & 2 \\\\\n -3 & 4 \\end{pmatrix}$",
        "x1 = (1, 2)^T, x2 = (-3, 4)^T",
    ],
)
def test_a_matrix_as_books_and_programs_write_it(text):
    assert run("svd", read_text(text)).data.A.tolist() == [[1, 2], [-3, 4]]


@pytest.mark.parametrize(
    "text",
    [
        "A->B\nA->C\nB->A\nC->B",
        "Exercise 3\nA → B, C\nB → A\nC → B",
        "A->B A->C B->A C->B\n",
        "A <-> B; A -> C -> B\n",
        "A: B C\nB: A\nC: B",
    ],
)
def test_links_as_arrows(text):
    data = run("pagerank", text).data
    assert (data.nodes, data.links.tolist()) == ([*"ABC"], [[0, 1], [0, 2], [1, 0], [2, 1]])


def test_cells_that_only_look_like_notation_stay_whole():
    assert read_text("a(1),yes\nb(2),no") == (("a(1)", "yes"), ("b(2)", "no"))
    assert read_text("(0,5]\tyes\n(5,9]\tno") == (("(0,5]", "yes"), ("(5,9]", "no"))
    assert run("pagerank", "Home page -> About us\n").data.nodes == ["About us", "Home page"]


def test_a_passengers_class_is_a_feature_and_a_counter_is_not():
    rows = [
        ["Day", "Class", "Sex", "Saved"],
        *([i, "ab"[i % 2], "fm"[i % 3 > 0], "ny"[i % 4 > 0]] for i in range(1, 9)),
    ]
    assert [feature.name for feature in run("id3", rows).data.features] == ["Class", "Sex"]


@pytest.mark.parametrize("text", ["A\nB\nC", "1\n2\n3", "outcome\nred\ngreen\nblue", "die\n1\n2\n3"])
def test_no_outcome_is_taken_for_a_header(text):
    assert len(run("max-entropy", text).data.outcomes) == 3


def test_a_distance_matrix_may_have_its_names_last():
    assert run("agglomerative", "C,B,A,\n2,7,0,A\n5,0,7,B\n0,5,2,C").data.D[0].tolist() == [0, 7, 2]


def test_remarks_are_neither_a_class_of_a_tree_nor_a_constraint():
    assert run("pep", "node,parent,a,b,Notes\nr,,3,3,root\ns,r,3,1\nt,r,0,2").data.classes == ["a", "b"]
    assert run("max-entropy", "y,f,备注\nA,1,正面\nB,0\ntarget,1/3").data.names == ["f"]


def test_a_diagnosis_before_measurements_is_a_trees_label():
    rows = [["diagnosis", "radius", "area"], *(["MB"[i % 2], i % 7, i / 8] for i in range(40))]
    assert run("cart", rows).data.classes == ["M", "B"]
    assert run("regression-tree", rows).data.roles.label.name == "area"
