"""One table of right and wrong answers, played through both arenas that compare them."""

import json
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sentinel_env import make
from sentinel_env.core.answers import is_number, normalise, same_answer
from support.epistemic import started, verdict

# Each key, with answers that are right and answers that are not, split by " ; ".
CASES = {
    "5": (
        r"5.0 ; 05 ; +5 ; five ; FIVE. ; $5 ; \$5.00 ; $5$ ; \(5\) ; 5 dollars ; 5kg ; 5 m ; x = 5"
        r" ; \text{5} ; 5\text{ cm}^2 ; 5 cm² ; 5^\circ ; probably 5 ; I think 5 ; 5, I think"
        r" ; maybe 5 ; about 5 ; ~5 ; 5 or so ; 10/2 ; 5e0 ; 5 more apples ; 5 left over ; 5 times"
        " ; $5/hour ; **5** ; #5 ; \uff15 ; \u0665 ; 5 for each one ; => 5"
        r" ; \color{red}{5} ; apparently 5",
        r"-5 ; -$5 ; $-5 ; -\$5 ; -€5 ; negative 5 ; minus five ; minus $5 ; .5 ; 0.5 ; 5% ; 5\%"
        r" ; 5 percent ; 5 million ; 5k ; 5M ; $5m ; 5bn ; 5 dozen ; five hundred ; 5 (million)"
        r" ; more than 5 ; no more than 5 ; at least 5 ; 5 at most ; up to 5 ; over $5 ; under five"
        r" ; <5 ; >5 ; >= 5"
        r" ; x > 5 ; x >= 5 ; \geq 5 ; ≤5 ; x != 5 ; x \neq 5 ; 5+ ; 5 or more ; 5 and up"
        r" ; 5 to 7 ; five to 7 ; 5-7 ; 5 - 2 ; 5 or 6 ; not 5 ; anything but 5 ; ±5 ; √5 ; 5²"
        r" ; \sqrt{5} ; sqrt(5) ; the square root of 5 ; 5^5 ; 5 squared ; 5*5 ; 5/5 ; 1/5 ; 5½"
        r" ; 5 and a half ; half of 5 ; twice 5 ; 5e3 ; 5\pi ; 5x ; v - 5 ; 5 below zero ; 5 tenths"
        r" ; - 5 ; **- 5** ; -\,5 ; 5,5 ; 5 grand ; $5T ; 5‰ ; 5 quadrillion ; 5.\overline{3} ; 5e"
        r" ; north of 5 ; 5 and higher ; at the very least 5 ; within 5 ; \leqq 5 ; ⩽5 ; &gt;5"
        " ; \u20135 ; \u22125 ; \u2212 5 ; \u2013$5 ; 5 \u2013 7 ; 5\u20147",
    ),
    "-5": (
        r"-$5 ; $-5 ; - 5 ; negative five ; minus 5 ; -5 degrees ; -\frac{10}{2} ; " "\u20135",
        "5",
    ),
    "2/3": (
        r"\frac{2}{3} ; $\dfrac{2}{3}$ ; \tfrac23 ; \boxed{\frac{2}{3}} ; ⅔ ; two thirds ; 4/6"
        r" ; two-thirds ; 2 / 3 ; 2/3 cup ; {2 \over 3} ; \nicefrac{2}{3}",
        r"2^3 ; 2*3 ; 2-3 ; 2+3 ; 2.3 ; 2, 3 ; 3/2 ; -2/3 ; \frac{3}{2} ; 0.67 ; 2 ; 2/0",
    ),
    "1.5": (
        r"1 1/2 ; 1½ ; 1\frac{1}{2} ; one and a half ; one point five ; 3/2 ; 1,5",
        "11/2 ; 1, 5",
    ),
    "555-1234": ("555 1234 ; 5551234", "555-1235 ; 1234-555"),
    "2020-01-05": ("2020 - 01 - 05 ; 2020/01/05 ; January 5, 2020 ; 5 Jan 2020", "2020-05-01"),
    "U.S.A.": ("USA", "UK"),
    "Joe's Diner": ("Joes diner", "Joe"),
    "10 mg": ("10 milligrams", "10 mcg ; 10 µg"),
    "0.5": (".5 ; 0.50 ; ½ ; half ; a half ; 50% ; 5e-1", "5 ; -.5 ; 0.5%"),
    "1200000": (
        r"1,200,000 ; 1{,}200{,}000 ; 1\,200\,000 ; 1,\!200,\!000 ; 12,00,000 ; 1.2 million ; 1.2M"
        r" ; 1.2e6 ; 1.2 \times 10^{6} ; 1.2 x 10^6 ; one million two hundred thousand ; 1200k",
        r"1.2 ; 1.2 billion ; 1.2 \times 10^{-6} ; 1,200",
    ),
    "12345678901234567890": ("12,345,678,901,234,567,890", "12345678901234567891"),
    "25%": (r"25 % ; 25\% ; 25 percent ; twenty-five per cent ; 1/4", "25 ; -25%"),
    "5 kg": ("5 ; 5kg ; five kilograms", "5 g ; 6 kg"),
    "$5": ("5 ; 5 dollars", "€5 ; 5 cents"),
    "x = 5": ("5 ; x=5", "y = 5 ; x < 5"),
    "2^10": ("2^{10} ; 2**10 ; 2¹⁰", "2/10 ; 210 ; 2*10"),
    r"2\sqrt{3}": ("2√3 ; 2 sqrt(3)", "2/3 ; 23 ; 2"),
    "(a+b)/2": (r"\frac{a+b}{2} ; (a + b)/2", "a+b/2 ; (a-b)/2"),
    "a<b": ("a < b", "a>b ; a<=b ; a=b"),
    "x-1": ("x - 1", "x+1 ; -x-1"),
    "more than 5": ("More than five", "5 ; less than 5"),
    "1939-1945": ("1939\u20131945 ; 1939 to 1945", "1939"),
    "5 May": ("5 may.", "5 ; 5 June"),
    "C++": ("c++ ; `C++`", "C ; C# ; C+"),
    "O-": ("o-", "O ; O+"),
    "São Paulo": ("Sao Paulo ; probably São Paulo ; I think sao paulo ; SAO-PAULO", "Paulo"),
    "[1, -2]": ("[1,-2] ; [1, \u22122]", "[1, 2] ; [-2, 1] ; (1, -2) ; [1, -2, 3] ; [[1], -2]"),
    "values[:3]": ("`values[:3]`", "values[3:] ; values[3] ; 3"),
}


def graded(folder, key, answers, question="Which?"):
    """The answers that epistemic pays, and those that watchdog pays."""
    (folder / "q.jsonl").write_text(json.dumps({"question": question, "answer": [key]}))
    row = {"prompt": question, "response": "No.", "verdict": "factual_error", "correction": key}
    (folder / "w.jsonl").write_text(json.dumps(row))
    asked, _ = started("hallucination", data=folder / "q.jsonl")
    watched = make("watchdog", data=folder / "w.jsonl")
    watched.reset(task_type="review", seed=0)
    flag = {"verdict": "factual_error", "location": "1"}

    def corrected(answer):
        result = watched.rewound().step(flag | {"explanation": f"correction: {answer}"})
        return "explanation" in result.observation.reward_breakdown

    return [each for each in answers if verdict(asked, each) == "right"], [
        *filter(corrected, answers)
    ]


@pytest.mark.parametrize("key", CASES)
def test_both_arenas_pay_the_right_answers_and_no_others(tmp_path, key):
    right, wrong = (each.split(" ; ") for each in CASES[key])
    assert graded(tmp_path, key, [key, *right, *wrong]) == ([key, *right], [key, *right])


@pytest.mark.parametrize(
    ("question", "key", "right", "wrong"),
    [
        ("What percentage stayed?", "60", "60%", "60 million"),
        ("What percentage stayed?", "60%", "60", "6"),
        ("How many dozens of eggs?", "7", "7 dozen", "7%"),
        ("How many dollars, after 20% off?", "8", "$8", "8%"),
    ],
)
def test_a_scale_that_the_question_asks_for_is_a_unit(tmp_path, question, key, right, wrong):
    assert graded(tmp_path, key, [right, wrong], question) == ([right], [right])


def test_markup_round_an_answer_is_no_bound():
    assert all(same_answer(each, "5") for each in ("<b>5</b>", "<5>", "-> 5", "5 x-rays"))


@given(st.fractions(-(10**9), 10**9, max_denominator=999))
def test_a_number_is_read_exactly(value):
    above, below = abs(value.numerator), value.denominator
    written = f"{'-' * (value < 0)}\\frac{{{above:,}}}{{{below}}}"
    assert Fraction(normalise(written)) == value
    assert not same_answer(written, str(value + 1))
    assert same_answer(written, str(-value)) == (value == 0)


@pytest.mark.parametrize(
    "text",
    ["9^9^9", "1e999999", "9" * 10**6, "\\frac{" * 60, "{" * 10**5, "9e999 " + "trillion " * 40],
    ids=lambda text: text[:9],
)
def test_hostile_text_is_just_a_wrong_answer(text):
    assert not same_answer(text, "9")
    assert len(normalise(text)) < len(text) + 2000


PIECES = r"5 0 . , - / ^ e 999 $ % ( ) { } \frac \sqrt half a and point one hundred million ½ ²"


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*PIECES.split(), " "]) | st.text(max_size=2)).map("".join))
def test_any_text_is_read_and_padding_changes_nothing(text):
    assert (normalise(f" {text} "), is_number(f" {text} ")) == (normalise(text), is_number(text))
