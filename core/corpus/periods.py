"""Documents grouped by a field: by its values or, for numbers and dates, in periods."""

import math
import re
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from phraseweave.core.corpus.corpus import Corpus, is_numeric
from phraseweave.core.errors import InputError

STEPS = [size * 10**power for power in range(10) for size in (1, 2, 5)]
_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)")
_YEAR_FIRST = re.compile(r"\d{4}\D")
_FEW_YEARS = 4  # dates within fewer are counted by the month
_MOSTLY = 0.9  # of a field's values, for it to be one of numbers or dates; the rest, such as "n.d.", have no period


@dataclass(frozen=True)
class Periods:
    field: str
    labels: list[str]
    places: np.ndarray  # of each period in time; empty if the values have no order
    of_document: np.ndarray  # -1 for one with no value
    unit: str = ""  # of the places, where they are dates


def field_named(corpus: Corpus, typed: str) -> str:
    known = {name.casefold(): name for name in corpus.fields}
    if typed not in corpus.fields and typed.casefold() not in known:
        raise InputError(f"The documents have no field “{typed}”. They have: {', '.join(corpus.fields) or 'none'}.")
    return typed if typed in corpus.fields else known[typed.casefold()]


def periods_of(corpus: Corpus, field: str, step: int = 1) -> Periods:
    """`step` is the length of a period, in the field's numbers, years or months. Only periods with documents count."""
    field = field_named(corpus, field)
    if not isinstance(step, int) or step < 1:
        raise InputError(f"A step is a whole number of 1 or more, not “{step}”.")
    values, (numbers, unit) = corpus.values_of(field), as_numbers(field, corpus.fields[field])
    if not numbers:
        labels = {value.casefold(): value for value in reversed(corpus.fields[field])}
        order = {name: place for place, name in enumerate(sorted(labels))}
        codes = np.array([order.get(value.casefold(), -1) for value in values])
        return Periods(field, [labels[name] for name in order], np.zeros(0), codes)
    own = np.array([numbers.get(value, np.nan) for value in values])
    own = own if step == 1 else own // step * step
    places = np.unique(own[~np.isnan(own)])
    names = [
        "–".join(dict.fromkeys(place_label(each, unit) for each in (start, start + step - 1)))
        for start in places.tolist()
    ]
    return Periods(field, names, places, np.where(np.isnan(own), -1, np.searchsorted(places, own)), unit)


def as_numbers(field: str, values: list[str]) -> tuple[dict[str, float], str]:
    """Each value's place in time and the unit of that, or nothing if the values have no order."""
    enough = min(_MOSTLY * len(values), max(2, len(values) - 1))
    numbers = {value: float(value) for value in values if is_numeric([value])}
    months = as_months(field, values, exact=False) if len(numbers) < len(values) else {}
    if len(numbers) >= len(months):
        return numbers if len(numbers) >= enough else {}, ""
    if len(months) < enough:
        return {}, ""
    years = {value: month // 12 for value, month in months.items()}
    if numbers or max(years.values()) - min(years.values()) + 1 >= _FEW_YEARS:
        return years, "year"
    return as_months(field, values, exact=True), "month"


def as_months(field: str, values: list[str], *, exact: bool) -> dict[str, float]:
    """Since the year 0, for each value that is a date. Unless `exact`, only the year need be right."""
    dates = as_dates(field, values, len("2021-03" if exact else "2021"))
    return {value: int(date[:4]) * 12.0 + int(date[5:] or 1) - 1 for value, date in dates.items()}


def as_dates(field: str, values: list[str], size: int) -> dict[str, str]:
    """For each value that is a date, so many characters of it in the form 2021-03-31."""
    dates = _dates([value for value in values if _YEAR.search(value)])
    # Whichever of day and month comes first, it does so throughout.
    orders = [
        order for order in (0, 1) if not any(_is_swapped(value, each[order], order) for value, each in dates.items())
    ]
    readings = [
        {value: each[order].isoformat()[:size] for value, each in dates.items()}
        for order in (orders if size > len("2021") else [0])
    ]
    if not readings or readings[0] != readings[-1]:
        raise InputError(f"In “{field}”, it is not clear whether days or months come first. Write dates as 2021-03-31.")
    return readings[0]


def ordered_fields(corpus: Corpus) -> list[str]:
    """Those of numbers or dates. The likeliest to be time comes first."""
    found = {}
    for name, values in corpus.fields.items():
        try:
            numbers, unit = as_numbers(name, values[:: 1 + len(values) // 200])
        except InputError:
            numbers, unit = dict.fromkeys(values, 0.0), "month"
        if len(numbers) > 1:
            found[name] = not (unit or all(1000 <= each < 2200 for each in numbers.values()))
    return sorted(found, key=found.__getitem__)


def step_for(periods: Periods, most: int) -> int:
    """The least round step that leaves no more periods than this."""
    steps = [1, 3, 6, 12] if periods.unit == "month" else STEPS
    if len(periods.places) <= most:
        return 1
    return next((step for step in steps[1:] if len(np.unique(periods.places // step)) <= most), steps[-1])


def _dates(values: list[str]) -> dict[str, tuple[datetime, datetime]]:
    """Each that is one, read with the month first and with the day first."""
    from dateutil.parser import parse

    dates, start = {}, datetime(2000, 1, 1)
    for value in values:
        try:
            month_first = parse(value, default=start, ignoretz=True)
            is_plain = _YEAR_FIRST.match(value)
            dates[value] = (
                month_first,
                month_first if is_plain else parse(value, default=start, ignoretz=True, dayfirst=True),
            )
        except (ValueError, OverflowError):
            continue
    return dates


def _is_swapped(value: str, date: datetime, is_day_first: int) -> bool:
    """Whether the parser had to read 31/3/2021 against the order that it was told."""
    parts = re.match(r"(\d\d?)\D(\d\d?)\D\d{4}", value)
    return parts is not None and int(parts[1 + is_day_first]) != date.month


def place_label(place: float, unit: str) -> str:
    return f"{math.floor(place / 12)}-{int(place % 12) + 1:02}" if unit == "month" else f"{place:.15g}"
