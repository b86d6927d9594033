"""The shapes of postcodes."""

import re

_US_STATES = (
    "A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|P[AR]|RI|S[CD]|T[NX]|UT|V[AT]|"
    "W[AIVY]"
)

NATIONAL_POSTCODES = {
    "US": re.compile(rf"(?<=[A-Za-z,] )(?:{_US_STATES}),? \d{{5}}(?:-\d{{4}})?(?![\w-])"),
    "GB": re.compile(r"\b[A-Z]{1,2}\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}\b"),
    "CA": re.compile(r"\b[A-CEGHJ-NPR-TVXY]\d[A-Z] ?\d[A-Z]\d\b"),
    "AU": re.compile(r"\b(?:NSW|VIC|QLD|TAS|ACT|WA|SA|NT),? \d{4}(?![\w.,-]\d|\w)"),
}
"""Those whose shape names the country."""

POSTCODE = re.compile(
    r"(?<![\w.,/-])(?:(?:[A-Z]{1,2}-)?\d{4,6}(?:-\d{3,4})?|\d\d-\d{3}|\d{3} \d\d(?= [A-Z])|\d{4}[A-Z]{2}"
    r"|[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d|[A-Z]\d\d [A-Z\d]{4})(?![\w/%]|[.,:-]\d)"
    r"|(?<=[^\W\d],)\d{5}\b"
)
