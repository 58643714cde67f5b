import pytest

from svm_playground.tables import ReadOptions, read_table
from svm_playground.tables.read.encodings import readings_of

WESTERN = [
    *("T (°C)", "price £", "£5–£10", "µg/m³", "½", "Größe", "año", "città", "però", "Zoë"),
    *("São Paulo", "élevé", "Tromsø", "Växjö", "Þór", "it’s", "Genève", "ação", "Côte d’Azur"),
]
FOREIGN = [
    *(("рост;вес", "cp1251"), ("키;몸무게", "cp949"), ("身長;体重", "cp932"), ("身高;体重", "gbk")),
    *(("długość;jakość", "cp1250"), ("yaş;sınıf", "cp1254"), ("ύψος;βάρος", "cp1253")),
]


@pytest.mark.parametrize("n_rows", [3, 5_000])
@pytest.mark.parametrize(
    ("header", "encoding"), [*FOREIGN, *((f"x;{w}", "cp1252") for w in WESTERN)]
)
def test_windows_code_pages_are_found_and_shown(header, encoding, n_rows):
    table = read_table((header + "\r\n" + "170;65\r\n" * n_rows).encode(encoding))
    assert ";".join(table.columns) == header
    word = next(word for word in header.replace(";", " ").split() if not word.isascii())
    assert word in table.describe()
    assert table.reading.encoding in table.describe()


def test_chinese_after_a_long_ascii_start():
    data = ("x,town\n" + "1.5,plain words\n" * 5_000 + "2,北京\n").encode("gbk")
    assert read_table(data).frame["town"].iloc[-1] == "北京"


def test_a_wrong_guess_can_be_told_by_its_sample_and_the_choice_carries_to_a_test_file():
    data = "věk;x\n1;2\n".encode("cp1250")
    readings = readings_of(read_table(data).excerpt)
    assert (readings["cp1250"], readings["cp1252"]) == ("věk", "vìk")
    table = read_table(data, options=ReadOptions(encoding="cp1250"))
    assert read_table(data, like=table).columns == ("věk", "x")
    assert read_table("věk;x\n1;2\n".encode(), like=table).excerpt == b""
