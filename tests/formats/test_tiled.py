"""Tiled maps. Those that are read here are written by hand, as Tiled's reference describes them."""

import base64
import gzip
import json
import random
import re
import struct
import zlib
from xml.etree import ElementTree

import pytest
import pytiled_parser
import zstd
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import tilelab
from tests.formats.test_round_trip import generated
from tests.swap.levels2 import random_level_2
from tilelab import Level, LevelError
from tilelab._formats.packs import open_files
from tilelab._formats.reading import read_entries
from tilelab._formats.tiled.writing import map_bytes

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
SUFFIXES = pytest.mark.parametrize("suffix", ["tmx", "tmj"])
CLASSES = ["1", "2", "?", "#", "x2", "v", "", "1h"]
GIDS, BOARD = [1, 2, 3, 4, 0, 5], (("1", "2", "?"), ("#", ".", "x2"))
RULES = '<property name="rules" value="classic"/>'
H, V, D = 1 << 31, 1 << 30, 1 << 29
PACKERS = {"": bytes, "gzip": gzip.compress, "zlib": zlib.compress, "zstd": zstd.compress}


def tileset(first='firstgid="1"', attribute="type"):
    tiles = "".join(f'<tile id="{n}" {attribute}="{c}"/>' for n, c in enumerate(CLASSES) if c)
    image = '<image source="art/gems.png" width="64" height="8"/>'
    return f'<tileset {first} name="gems" tilecount="8" columns="8">{image}{tiles}</tileset>'


def layer(name="board", gids=GIDS, more="", data=None):
    data = data or f'<data encoding="csv">\n{",".join(map(str, gids))}\n</data>'
    return f'<layer name="{name}" width="3" height="2"{more}>{data}</layer>'


def tmx(*layers, properties=RULES, tilesets=None, head='orientation="orthogonal"'):
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<map {head} width="3" height="2" tilewidth="8" tileheight="8" nextlayerid="9">\n'
        f" <properties>\n  {properties}\n </properties>\n {tilesets or tileset()}\n "
        + "\n ".join(layers or [layer()])
        + "\n</map>\n"
    )


def tmj(*properties, **data):
    tiles = [{"id": n, "type": name} for n, name in enumerate(CLASSES) if name]
    board = {"type": "tilelayer", "name": "board", "width": 3, "height": 2, "data": GIDS} | data
    keys = {"type": "map", "width": 3, "height": 2, "tilewidth": 8, "tileheight": 8}
    keys["properties"] = [{"name": "rules", "type": "string", "value": "classic"}, *properties]
    keys["tilesets"] = [{"firstgid": 1, "tilecount": 8, "image": "gems.png", "tiles": tiles}]
    return json.dumps(keys | {"layers": [board]}, indent=1)


def packed(compression):
    return base64.b64encode(PACKERS[compression](struct.pack("<6I", *GIDS))).decode()


@pytest.fixture
def file(tmp_path):
    def write(text, name=None):
        path = tmp_path / (name or ("a.tmj" if text[0] == "{" else "a.tmx"))
        path.write_bytes(text.encode())
        return path

    return write


@pytest.mark.parametrize("compression", PACKERS)
def test_every_compression(file, compression):
    data = f'<data encoding="base64" compression="{compression}">\n {packed(compression)}\n</data>'
    as_json = tmj(data=packed(compression), encoding="base64", compression=compression)
    for path in file(tmx(layer(data=data))), file(as_json):
        level = tilelab.load(path)
        assert level.board == BOARD
        changed = level.replace(board="2 1 ?\n# . x2")
        path.write_bytes(map_bytes(changed, path, path))
        assert tilelab.load(path) == changed
        assert "base64" in path.read_text()


TILES_AS_XML = "".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in GIDS)
SAME_BOARD = {
    "json": tmj(),
    "json that names csv": tmj(encoding="csv"),
    "tiles as elements": tmx(layer(data=f"<data>{TILES_AS_XML}</data>")),
    "Tiled 1.9": tmx(tilesets=tileset(attribute="class")),
    "flipped": tmx(layer(gids=[1 | H, 2 | V, 3 | D, 4 | 1 << 28, 0, 5 | H | V | D])),
    "hidden, in groups": tmx(
        "<group offsetx='40'><group>" + layer(" Board", more=' visible="0"') + "</group></group>"
    ),
    "scenery": tmx(
        layer("sky", [7] * 6),
        layer("_notes"),
        layer(),
        '<imagelayer name="empty"/><objectgroup><object template="lost.tx"/></objectgroup>',
    ),
    "a second tileset": tmx(
        layer(gids=[1, 22, 3, 24, 0, 5]), tilesets=tileset('firstgid="21"') + tileset()
    ),
    "an unpainted grid": tmx(layer(), layer("spawners", [0] * 6)),
    "a mark and CRLF": "\ufeff" + tmx().replace("\n", "\r\n"),
}


@pytest.mark.parametrize("case", SAME_BOARD)
def test_forms_of_one_map(file, case):
    assert tilelab.load(file(SAME_BOARD[case])) == Level(BOARD, rules="classic")


def test_external_tilesets_of_either_syntax_and_collections_with_gaps(file):
    file(tileset(""), "gems.tsx")
    tiles = [{"id": 40, "class": "3", "image": "blue.png"}]
    file(json.dumps({"type": "tileset", "tilecount": 1, "tiles": tiles}), "more.tsj")
    sets = '<tileset firstgid="1" source="gems.tsx"/><tileset firstgid="9" source="more.tsj"/>'
    path = file(tmx(layer(gids=[1, 2, 49, 49, 2, 1]), tilesets=sets))
    assert tilelab.load(path).board == (("1", "2", "3"), ("3", "2", "1"))
    assert len(list(tilelab.load_all(path.parent))) == 1


@pytest.mark.parametrize(("flags", "arrow"), [(H, "v"), (V, "^"), (D | H, "<"), (D | V, ">")])
def test_an_arrow_turns_with_its_tile(file, flags, arrow):
    path = file(tmx(layer(gids=[3] * 6), layer("flow", [6 | flags] * 6)))
    assert tilelab.load(path).flow == ((arrow,) * 3,) * 2


PROPERTIES = """<property name="rules" value="classic"/>
  <property name="name" value="[1] &amp; co"/>
  <property name="move_limit" type="int" value="20"/>
  <property name="goals" type="class" propertytype="Goals">
   <properties>
    <property name="score" type="int" value="500"/>
   </properties>
  </property>
  <property name="goals.colors.1" type="int" value="7"/>
  <!-- the lead's choice -->
  <property name="colors" type="list"><item value="1"/><item type="int" value="2"/></property>
  <property name="pieces">{ jar = { layers = 2 } }</property>
  <property name="notes" type="list"><item type="class"><properties>
   <property name="a" type="bool" value="true"/></properties></item></property>
  <property name="refill" value="[1, 2]"/>
  <property name="music" type="file" value="sound/calm.ogg"/>
  <property name="tint" type="color" value=""/>
  <property name="boss" type="bool" value="true"/>"""


def test_every_spelling_of_a_property(file):
    assert tilelab.load(file(tmx(properties=PROPERTIES))) == Level(
        BOARD,
        rules="classic",
        name="[1] & co",
        move_limit=20,
        goals={"score": 500, "colors": {"1": 7}},
        colors=["1", "2"],
        pieces={"jar": {"layers": 2}},
        refill=[1, 2],
        meta={"music": "sound/calm.ogg", "tint": "", "boss": True, "notes": '[{"a": true}]'},
    )
    goals = {"name": "goals", "type": "class", "value": {"score": 5, "colors": {"2": 3}}}
    refill = {"name": "refill", "type": "list", "value": [{"type": "int", "value": 2}]}
    level = tilelab.load(file(tmj(goals, refill))).to_dict()
    assert (level["goals"], level["refill"]) == (goals["value"], ["2"])


def with_property(name, value):
    return tmx(properties=f'{RULES}<property name="{name}" value="{value}"/>')


FAULTS = {
    "board: cell \\(1, 2\\): tile 6 of the tileset 'gems' has no": tmx(layer(gids=[1] * 5 + [7])),
    "board: cell \\(0, 0\\): no tileset has the tile 99": tmx(layer(gids=[99] * 6)),
    "a tileset cannot be read: .*lost.tsx": tmx(
        tilesets='<tileset firstgid="1" source="lost.tsx"/>'
    ),
    "jelly: cell \\(0, 1\\): ": tmx(layer(), layer("jelly", [0, 5, 0, 0, 0, 0])),
    "no tile layer is named board.*'Tile Layer 1'": tmx(layer("Tile Layer 1")),
    "board: two layers": tmx(layer(), layer()),
    "exits: this is an object layer": tmx(layer(), '<objectgroup name="exits"/>'),
    "jelly: this layer's offset": tmx(layer(), layer("jelly", [1] + [0] * 5, ' offsetx="8"')),
    "board: this layer does not have": tmx(layer(gids=GIDS[1:])),
    "this map or its tileset is damaged .error": tmj(
        data="AAAA", encoding="base64", compression="zlib"
    ),
    "an infinite map": tmx(head='infinite="1"'),
    "the map's orientation is 'hexagonal'": tmx(head='orientation="hexagonal"'),
    "a map has at most 1000 rows": tmx().replace('height="2"', 'height="1001"'),
    "not a file that Tiled would open: .*line 4": tmx()[:170],
    "this is not a map": "<tmx><body/></tmx>",
    "this map or its tileset is damaged": "{}",
    "goals: not a list or a table": with_property("goals", "{score: 5"),
    "the key 'rules' is given twice": with_property("rules", "line"),
    "board: this is both a layer and a property": with_property("board", "12"),
    "move_limit: ": with_property("move_limit", "many"),
}


@pytest.mark.parametrize("problem", FAULTS)
def test_a_fault_is_named_with_its_place(file, problem):
    with pytest.raises(LevelError, match=rf"a\.tm[xj]: {problem}"):
        tilelab.load(file(FAULTS[problem]))


DOUBTS = {
    "did you mean move_limit": with_property("MoveLimit", "5"),
    "the layer 'Tile Layer 2' is not read": tmx(layer(), layer("Tile Layer 2")),
    "the layer 'jely' is not read": tmx(layer(), layer("jely", [7] * 6)),
    "cell \\(0, 0\\): this tile is rotated": tmx(layer(gids=[8 | D | H, *GIDS[1:]])),
}


@pytest.mark.parametrize("doubt", DOUBTS)
def test_what_may_be_a_slip_gets_a_warning(file, doubt):
    with pytest.warns(UserWarning, match=doubt):
        tilelab.load(file(DOUBTS[doubt]))


@pytest.mark.parametrize("name", ["a.tmx", "a.json", ""])
@pytest.mark.parametrize("text", [tmx(), tmj(), json.dumps(json.loads(tmj()))])
def test_the_page_says_how_to_open_a_map(name, text):
    with pytest.raises(LevelError, match=r"Tiled map.*tilelab convert"):
        open_files([(name, text.encode())] if name else text, {})


def test_the_page_follows_no_path_out_of_a_map(file, monkeypatch):
    source = file(tileset(""), "gems.tsx")
    text = tmx(tilesets=f'<tileset firstgid="1" source="{source}"/>')
    path = file(text)
    assert tilelab.load(path).board == BOARD
    monkeypatch.chdir(path.parent)
    with pytest.raises(LevelError, match="Tiled map"):
        open_files([(path.name, text.encode())], {})


@SUFFIXES
@given(seed=st.integers(0, 299))
@settings(max_examples=5)
def test_every_level_makes_the_round_trip(tmp_path_factory, suffix, seed):
    path, rng = tmp_path_factory.mktemp("map") / f"a.{suffix}", random.Random(seed)
    level = Level(**generated(rng))
    tilelab.save(level, path)
    found = next(read_entries(path)).level
    assert found == level and list(found.pieces) == list(level.pieces)
    if level.family == "swap":  # and its map can be edited into any other of its shape
        other = Level(**random_level_2(rng, *level.shape))
        path.write_bytes(map_bytes(other, path, path))
        assert next(read_entries(path)).level == other


@SUFFIXES
def test_values_that_tiled_has_no_type_for(tmp_path, suffix):
    keys = {"size": [2, 2], "seed": 2**63 - 1, "spawners": "00\n00", "moves": [], "name": "{a}\n<"}
    level = Level(rules="classic", meta={"a": None, "b.c": "[x"}, **keys)
    tilelab.save(level, path := tmp_path / f"a.{suffix}")
    assert tilelab.load(path) == level
    assert f'"{2**63 - 1}"' in path.read_text()  # as a number, Tiled would cut it short


def test_a_character_that_xml_lacks_is_refused(tmp_path):
    with pytest.raises(LevelError, match=r"save the level as \.tmj"):
        tilelab.save(Level("12", rules="link", name="\x07"), tmp_path / "a.tmx")
    assert not list(tmp_path.iterdir())


@SUFFIXES
def test_a_saved_map_has_a_picture_of_all_that_can_be_painted(tmp_path, suffix):
    pieces = {"jar": {"size": [2, 2]}, "moss": {"kind": "floor"}, "ice": {"kind": "ice"}}
    level = Level(rules="modern", size=[3, 3], colors=2, pieces=pieces)
    tilelab.save(level, path := tmp_path / f"a.{suffix}")
    [tiles] = pytiled_parser.parse_map(path).tilesets.values()
    offered = {((t.properties or {}).get("layer"), t.class_) for t in tiles.tiles.values()}
    assert offered >= {
        ("board", name) for name in ["?", "#", "1", "2", "*", "*h", "*p", "x5", "~", "$", "jar:1"]
    }
    assert offered >= {("jelly", "9"), ("floors", "moss:2"), ("covers", "ice:1"), ("flow", "<")}
    assert ("board", "1h") not in offered
    with Image.open(tmp_path / tiles.image) as image:
        for number in tiles.tiles:
            y, x = (part * tiles.tile_width for part in divmod(number, tiles.columns))
            assert image.crop((x, y, x + tiles.tile_width, y + tiles.tile_width)).getbbox()


def test_a_tile_on_another_layer_than_its_own_is_refused(tmp_path):
    tilelab.save(Level("? 1", rules="classic", jelly="1 ."), path := tmp_path / "a.tmj")
    data = json.loads(path.read_text())
    layers = {layer["name"]: layer["data"] for layer in data["layers"]}
    layers["board"][1] = layers["jelly"][0]
    path.write_text(json.dumps(data))
    with pytest.raises(LevelError, match=r"board: cell \(0, 1\): .* on the layer jelly"):
        tilelab.load(path)


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_an_edit_changes_only_its_values(file, end):
    goals = {"name": "goals", "type": "class", "value": {"score": 500}}
    limit = {"name": "move_limit", "type": "int", "value": 20}
    scenery = layer("sky", [7] * 6), layer(gids=[1 | H, *GIDS[1:]]), '<objectgroup name="notes"/>'
    xml = tmx(*scenery, properties=PROPERTIES).replace("<map", "<!-- world 1 -->\n<map")
    for text in xml, tmj(goals, limit):
        path = file(text := text.replace("\n", end))
        level = tilelab.load(path)
        tuned = level.replace(move_limit=31, goals=level.to_dict()["goals"] | {"score": 900})
        wanted = re.sub(r"\b20\b", "31", text).replace("500", "900")
        assert map_bytes(tuned, path, path).decode() == wanted


def test_a_copy_elsewhere_finds_its_files_and_gains_the_tiles_that_it_lacks(file, tmp_path):
    file(tileset(""), "gems.tsx")
    source = file(tmx(properties=PROPERTIES, tilesets='<tileset firstgid="1" source="gems.tsx"/>'))
    level = tilelab.load(source).replace(board="1 2 ?\n# . x3", jelly="1 2 .\n. . .")
    (path := tmp_path / "out" / "b.tmx").parent.mkdir()
    path.write_bytes(map_bytes(level, path, source))
    assert tilelab.load(path) == level.replace(meta={**level.meta, "music": "../sound/calm.ogg"})
    root = ElementTree.parse(path)
    assert (path.parent / root.find("tileset/image").get("source")).is_file()
    assert root.find("layer/data").text.split()[0] == "1,2,3,"


def test_extends_stays_in_place_and_a_copy_stands_alone(file, tmp_path):
    file('rules = "classic"\nmove_limit = 9\ngoals = { score = 5, crates = 1 }', "game.toml")
    source = file(tmx(properties='<property name="extends" type="file" value="game.toml"/>'))
    level = tilelab.load(source).replace(goals={"score": 7, "crates": 1})
    (copy := tmp_path / "b.tmx").write_bytes(map_bytes(level, copy, source))
    source.write_bytes(map_bytes(level, source, source))
    assert tilelab.load(source) == tilelab.load(copy) == level
    assert "game.toml" in source.read_text() and "move_limit" not in source.read_text()
    assert "game.toml" not in copy.read_text()
