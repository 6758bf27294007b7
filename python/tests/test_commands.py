"""Commands, theorems, certificates and displays."""

import math
import os
import pickle
import shutil
import stat
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import markovq
import nbclient
import nbformat
import pytest
import sympy
from markovq import Chain


def test_a_command_gives_values_tables_and_a_certificate(accepted):
    board = markovq.monopoly("stationary", squares=40, dice="2d6")
    table = board.table("squares")
    assert board["pi[10]"] == board.values()["jail"] == table.rows[10][-1] == Fraction(1, 20)
    assert sum(table[table.columns[-1]]) == 1 and len(table.to_pandas()) == 40
    assert "pi[10] = 1/20" in accepted(board)
    assert ElementTree.fromstring(board.figure().svg).tag.endswith("svg")
    assert markovq.backgammon("rolls", "1,0,0,0,0,0")["mean"] == 1
    assert len(markovq.decimal(markovq.run("ladders race --digits 60")["win[1]"], 60)) == 62


def test_a_false_claim_is_an_answer_and_no_error():
    claims = [markovq.run("verify", for_="n=1..5", holds=f"n < {bound}") for bound in (6, 5)]
    assert [(own.status, bool(own)) for own in claims] == [("holds", True), ("refuted", False)]


def test_a_command_that_writes_files_runs_too():
    markovq.run("convert data/examples/ruin.csv -o ruin.json")
    assert len(markovq.load("ruin.json")) == 4
    with pytest.raises(markovq.InputError, match="missing.csv"):
        markovq.run("convert missing.csv -o other.json")


def test_the_package_gives_the_command():
    for start in ([Path(sysconfig.get_path("scripts"), "markovq")], [sys.executable, "-m", "markovq"]):
        words = ["monopoly", "stationary", "--get", "jail"]
        assert subprocess.run([*start, *words], capture_output=True, check=True).stdout == b"1/20\n"
        assert subprocess.run([*start, "verify", "--holds", "1 > 2"], capture_output=True, check=False).returncode == 1


def test_a_theorem_is_proved_or_refuted(accepted):
    n, k = sympy.symbols("n k")
    question = "data/models/ruin.prism", 'T=? [F "over"]', {"n": "1..inf", "k": "0..n"}
    theorem = markovq.prove(*question, const={"p": Fraction(1, 2)})
    assert theorem and sympy.expand(theorem.formula.to_sympy() - k * (n - k)) == 0
    assert "Theorem" in accepted(theorem)
    assert theorem.value(n=10**30, k=1) == 10**30 - 1
    assert markovq.prove(*question, const={"p": 0.5}, equals="kn - k^2").formula.to_sympy() == k * n - k**2
    wrong = markovq.prove(*question, const={"p": "1/2"}, equals=k * (n - k) ** 2)
    assert not wrong and wrong.counterexample == {"n": 3, "k": 1}


def test_formulas_and_recurrences_convert_to_sympy():
    n = sympy.Symbol("n")
    for text, value in [("-2^n", -8), ("sum(j=5..n, j)", 0), ("prod(j=1..n, 2j)/harmonic(n)", Fraction(288, 11))]:
        assert markovq.Formula(text, ("n",)).to_sympy().subs(n, 3).doit() == value
    for text, value in [
        ("rec(u(k)=u(k-1)+2u(k-2), u(-1)=0, u(0)=1, rec(v(k)=v(k-1)+u(k), v(0)=0, v(n)))", 9),
        ("rec(u(k)=n u(k-1), u(0)=1, sum(n=1..2, u(n)))", 12),
        ("sqrt(n+1)", 2),
    ]:
        assert markovq.Formula(text, ("n",)).to_sympy().subs(n, 3).doit() == value
    guess = markovq.guess([sympy.fibonacci(index) for index in range(1, 15)])
    equation = guess.recurrence.to_sympy().replace(sympy.Function("a"), sympy.fibonacci)
    assert guess.formula is None and equation.subs(n, 50) is sympy.true
    assert markovq.guess({index: Fraction(index, index + 1) for index in range(2, 22, 2)}).limit == 1
    nothing = markovq.guess([3, 1, 4, 1, 5, 9, 2, 6])
    with pytest.raises(markovq.UndecidedError):
        nothing.term(9)


def test_a_forged_certificate_is_rejected():
    certificate = markovq.load("data/examples/ruin.csv").reach("rich", "one").certificate()
    assert "ruin.csv" in markovq.check(certificate, against="data/examples/ruin.csv")
    with pytest.raises(markovq.Rejected):
        markovq.check(certificate.data.replace(b'"inf"', b'"5"'))
    with pytest.raises(markovq.InputError):
        markovq.check(b"{}")


def test_a_users_text_stays_text_in_every_display():
    names = ["<b>&", "$5 or $6", r"\input{x}_%"]
    chain = Chain([[0, 1, 0], [0, 0, 1], [1, 0, 0]], states=names, by="rows")
    shares = chain.stationary()
    cells = ElementTree.fromstring(shares._repr_html_()).iter("tr")
    assert ["".join(row[0].itertext()) for row in cells] == ["state", *names]
    assert all(name in "".join(ElementTree.fromstring(shares.figure()._repr_svg_()).itertext()) for name in names)
    for text in (shares.table().latex(), chain.reach(names[0], names[2])._repr_latex_()):
        assert r"{\backslash }\text{input}{\{}\text{x}{\}}{\_}{\%}" in text


def test_a_long_result_is_shown_in_brief():
    shares = Chain.from_function(0, lambda x: [(min(x + 1, 499), "1/3"), (max(x - 1, 0), "2/3")]).stationary()
    assert "the first 20 of 500 states" in repr(shares) and "≈ 0.5000000000" in repr(shares)
    assert "the greatest 40 of 500" in shares.figure().svg


def test_a_guess_is_certified_with_its_recurrence(accepted):
    guess = markovq.guess([1, 2, 5, 14, 42, 132, 429, 1430])
    assert accepted(guess).count("It is true that") == 8 + 7


def test_a_guess_with_an_irregular_start_says_so(accepted):
    n, terms = sympy.Symbol("n"), [0, *map(sympy.catalan, range(14))]
    guess = markovq.guess(terms)
    assert guess.holds_from == guess.recurrence.start == 2 and "holds from: 2" in repr(guess)
    assert [guess.formula.to_sympy().subs(n, index) for index in range(1, 16)] == terms
    assert guess.recurrence.to_sympy().subs(n, 1) is sympy.true
    accepted(guess)


def test_saving_replaces_no_file_that_a_result_was_made_from(monkeypatch):
    Path("m.csv").write_text("0,1\n0.5,0.5\n")
    os.link("m.csv", "same.csv")
    shutil.copy("data/models/walk.prism", "walk.prism")
    theorem = markovq.prove("walk.prism", "T=? [F x=n]", "n=1..inf")
    with pytest.raises(markovq.InputError, match="would overwrite"):
        theorem.certificate().save("walk.prism")
    chain, answer = markovq.load("m.csv"), markovq.run("stationary m.csv")
    shares = chain.stationary()
    savable = [chain, shares.certificate(), shares.figure(), answer.chain(), answer.certificate(), answer.figure()]
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    for thing in savable:
        for name in ("../m.csv", "../same.csv"):
            with pytest.raises(markovq.InputError, match="would overwrite"):
                thing.save(name)
        thing.save("m.csv")
    assert Path("../m.csv").read_text() == "0,1\n0.5,0.5\n"


def test_saving_keeps_permissions_links_and_pipes():
    certificate = Chain([[1]]).stationary().certificate()
    Path("private").touch(0o600)
    Path("link").symlink_to("private")
    certificate.save("link")
    assert Path("private").read_bytes() == certificate.data and stat.S_IMODE(os.stat("private").st_mode) == 0o600
    os.mkfifo("pipe")
    with ThreadPoolExecutor() as pool:
        read = pool.submit(Path("pipe").read_bytes)
        certificate.save("pipe")
        assert read.result() == certificate.data and Path("pipe").is_fifo()
    certificate.save("-")
    assert Path("-").read_bytes() == certificate.data
    with pytest.raises(markovq.FileError, match="cannot write"):
        certificate.save("missing/proof.json")


def test_latex_has_no_character_that_pdftex_would_refuse():
    shares = Chain([["1-λ", "λ"], [1, 0]], states=["α", "中"]).stationary()
    text = shares.table().latex()
    assert r"\ensuremath{\alpha }" in text and r"\frac{\lambda }{\lambda +1}" in text
    assert r"\providecommand{\markovqchar}" in text and text.replace(r"\markovqchar{中}{4E2D}", "").isascii()
    assert markovq.latex("α").isascii() and markovq.Formula("2λ", ("λ",)).latex().isascii()
    assert r"\lambda" in shares["α"]._repr_latex_()


def test_characters_that_steer_a_display_are_spelt_out():
    name, persian = "a\x1b[2J\u202eb", "می\u200cرود"
    chain = Chain({name: {persian: 1}, persian: {name: 1}})
    shares, way = chain.stationary(), chain.reach(persian, name)
    table = markovq.Table(name, (name, persian), [(name, persian)])
    with pytest.raises(markovq.UnknownName) as raised:
        table["other"]
    texts = [
        repr(shares),
        shares._repr_html_(),
        shares.figure().svg,
        repr(table),
        table._repr_html_(),
        str(raised.value),
    ]
    assert all(persian in text for text in texts)
    for text in [*texts, repr(way), way._repr_latex_(), table.latex(), repr(chain.classify())]:
        assert "\x1b" not in text and "\u202e" not in text and "202e" in text
    assert chain.states == [name, persian]


def test_the_package_gives_the_checker():
    checker = Path(sysconfig.get_path("scripts"), "markovq-check")
    markovq.Chain([[0, 1], [1, 0]]).stationary().certificate().save("proof.json")
    assert subprocess.run([checker, "proof.json"], capture_output=True, check=True).stdout.startswith(
        b"The certificate"
    )
    Path("proof.json").write_text("{}")
    assert subprocess.run([checker, "proof.json"], capture_output=True, check=False).returncode == 2


def test_a_theorem_from_a_text_has_its_parts(accepted):
    text = Path("data/models/ruin.prism").read_text()
    theorem = markovq.prove(text, 'T=? [F "over"]', ["n=1..inf", "k=0..n"], const={"p": "1/2"})
    theorem = pickle.loads(pickle.dumps(theorem))
    n, x = sympy.symbols("n x")
    assert "Theorem" in accepted(theorem)
    assert theorem.hypotheses == ["n >= 1", "k >= 0", "k <= n"] and theorem.guess is None
    assert sympy.expand(theorem.solution.to_sympy() - x * (n - x)) == 0
    assert "E[τ] = k*(n-k)" in theorem.statement.text and r"\begin{proof}" in theorem.proof.latex
    assert r"\begin{cases}" in theorem._repr_mimebundle_()["text/markdown"]
    chain = pickle.loads(pickle.dumps(markovq.load(text, const={"n": 5, "k": 2, "p": "1/2"})))
    assert chain.ask('T=? [F "over"]').value == 6
    with pytest.raises(markovq.InputError, match="line 1"):
        markovq.load("dtmc module m x : [0..1 endmodule")


def test_a_guess_takes_several_indices_and_symbols(accepted):
    binomials = markovq.guess({(a, b): math.comb(a, b) for a in range(12) for b in range(a + 1)}, variable=["a", "b"])
    assert "binomial" in accepted(binomials) and binomials.term(40, 17) == math.comb(40, 17)
    n, p = sympy.symbols("n p")
    geometric = markovq.guess([sympy.expand(sum(p**j for j in range(count))) for count in range(1, 16)])
    assert sympy.simplify(geometric.formula.to_sympy() - (1 - p**n) / (1 - p)) == 0
    assert markovq.guess([(1 + Fraction(1, m)) ** m for m in range(1, 31)]).limit.transcendental == "e"


def test_the_notebook_runs():
    notebook = nbformat.read(Path(__file__).resolve().parents[2] / "examples/tour.ipynb", as_version=4)
    nbclient.NotebookClient(notebook).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any(output.get("data", {}).get("text/markdown", "").startswith("**Theorem") for output in outputs)
    assert [output["text"] for output in outputs if output.get("name") == "stderr"] == []


def test_an_estimate_is_no_exact_number():
    with pytest.warns(Warning, match="estimates"):
        answer = markovq.backgammon("play", "4HPwATDgc/ABMA", roll="3-1", ply=0)
    win = answer["win"]
    assert (answer["plays"], answer["best"]) == (16, "8/5 6/5")
    assert isinstance(win, markovq.Estimate) and 0.53 < float(win) < 0.57
    assert str(win) == f"about {markovq.decimal(win, 6)}" and markovq.latex(win).startswith(r"\approx 0.5")
    assert pickle.loads(pickle.dumps(answer))["win"] == win
    assert "about 0.5" in answer.report("csv") and "0.5" in repr(answer.table("plays"))
    with pytest.raises(markovq.InputError):
        markovq.Chain([[win, 0.5], [0.5, 0.5]])


@pytest.mark.filterwarnings("ignore:.*estimates")
def test_training_writes_its_weights(tmp_path):
    markovq.backgammon("train", tmp_path / "own.weights", games=1)
    own = markovq.backgammon("evaluate", "4HPwATDgc/ABMA", ply=0, weights=tmp_path / "own.weights")
    assert own["win"] != markovq.backgammon("evaluate", "4HPwATDgc/ABMA", ply=0)["win"]
