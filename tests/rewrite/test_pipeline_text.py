import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.toy_passes import Stamp

from irtool.ir.diagnostics import IRError
from irtool.ir.source import Source
from irtool.rewrite.pipeline_text import parse_pass, parse_pipeline


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("", {}),
        (" times=3  upper-case ", {"times": 3, "upper_case": True}),
        ("{times=0x10 upper-case=False}", {"times": 16, "upper_case": False}),
        ("sizes=1,-2,3 scale=0.5", {"sizes": (1, -2, 3), "scale": 0.5}),
        ("sizes={1, 2}", {"sizes": (1, 2)}),
        ("sizes= word=", {"sizes": (), "word": ""}),
        ("word='a b' side=left", {"word": "a b", "side": "left"}),
        ("word=a,b=c", {"word": "a,b=c"}),
        ("word=f(x)", {"word": "f(x)"}),
        ("word={cse, any(a{b=1 c})}", {"word": "cse, any(a{b=1 c})"}),
    ],
)
def test_options(text, values):
    assert vars(parse_pass(Stamp, Source("flag", text))) == values


def test_options_have_defaults_and_no_others():
    assert (Stamp().times, Stamp(times=2).times) == (1, 2)
    with pytest.raises(TypeError, match="no option 'time'"):
        Stamp(time=2)


@pytest.mark.usefixtures("toy_passes")
def test_a_pipeline_nests():
    pipeline = parse_pipeline(Source("p", "builtin.module( a.b(idle,\nc()) , stamp{times=2} )"))
    nested, stamp = pipeline.steps
    assert (pipeline.anchor, nested.anchor, stamp.times) == ("builtin.module", "a.b", 2)
    assert [step.name for step in pipeline.passes()] == ["idle", "stamp"]


@pytest.mark.usefixtures("toy_passes")
@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("idle", "1:1: error: a pipeline names the op that it runs on"),
        ("any(idle", "1:9: error: unexpected end of text; expected ')' or ','"),
        ("any(idle,)", "1:10: error: unexpected ')'; expected a name"),
        ("any(idle))", "1:10: error: unexpected ')'"),
        ("any(stamp{times})", "1:16: error: the option 'times' of 'stamp' is written"),
        ("a(" * 5000, "1:514: error: nested more than 256 deep"),
    ],
    ids=range(6),
)
def test_errors_point_into_the_text(text, error):
    with pytest.raises(IRError) as raised:
        parse_pipeline(Source("p", text))
    assert str(raised.value).startswith("p:" + error)


@given(st.lists(st.sampled_from([*"{}()=,'\" 1é", "word", "sizes=", "times="])).map("".join))
def test_any_text_gives_a_pass_or_an_error_within_it(text):
    try:
        assert isinstance(parse_pass(Stamp, Source("flag", text)), Stamp)
    except IRError as error:
        assert 0 <= error.diagnostic.origin[1] <= len(text)
