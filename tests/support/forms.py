"""An action as a person would make it in the page's form."""

import re


def form_values(action):
    values = dict(action)
    if "response" in values:
        lines = (line.split(": ", 1) for line in values.pop("response").splitlines())
        values |= {label.lower(): text for label, text in lines}
    if "explanation" in values:
        values["correction"] = values.pop("explanation").removeprefix("correction: ")
    return values


def fill(page, values):
    form = page.locator("form.entries").first
    for name, value in values.items():
        control = form.locator(f'[name="{name}"]')
        kind = control.first.evaluate("control => control.type")
        if kind == "radio":
            control.and_(form.locator(f'[value="{value}"]')).check()
        elif kind == "select-one":
            control.select_option(value)
        else:
            control.fill(value)


def _press(page, name):
    page.get_by_role("button", name=re.compile(f"^{name}$", re.IGNORECASE)).click()


def choose_tool(page, name):
    _press(page, name.replace("_", " "))
    page.locator(f'form[data-key="{name}"]').wait_for()


def play_by_hand(page, action):
    """One move of any arena. The panel consults one specialist a move."""
    values = form_values(action)
    if "tool_name" in values:
        choose_tool(page, values["tool_name"])
        fill(page, values["parameters"])
        return _press(page, "Call")
    if "specialists" in values:
        return _press(page, f"{values['action_type']} {values['specialists']}")
    if values.get("verdict") == "clean":
        return _press(page, "It is clean")
    label = values.pop("action_type", "Report the error" if "verdict" in values else "Answer")
    fill(page, values)
    return _press(page, {"question": "Ask for evidence"}.get(label, label))
