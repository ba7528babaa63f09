"""What a column's name gives away."""

import re
from functools import lru_cache

_INDIVIDUALS = (
    "customer|client|user|patient|student|employee|subject|subj|participant|respondent|individual|person"
    "|household|firm|store|sample|specimen"
)
_OWNERS = (
    f"{_INDIVIDUALS}|cust|emp|member|passenger|player|order|product|item|account|row|record|seq|case|object"
    "|movie|track|session|transaction|invoice|loan|policy|ticket"
)
_IDENTIFIER = re.compile(
    r"\b(id|ids|uid|uuid|guid|identifier|sku|isbn|ssn|ean|upc|barcode|fips|geoid)\b"
    rf"|\b({_OWNERS}) ?(id|no|nr|num|number|key)$"
    r"|^(#|n°|nº|no|nr|num|number|index|idx|key|row|obs|serial|lot|s ?no|row ?names?)$"
    r"|^(unnamed|index level) \d+$"
    r"|(?<!of )\b(code|codigo|código)$|\w (no|nr|#)$|\b(code|serial|phone|card) number$|nummer$"
)
_POSTAL = re.compile(r"\b(zip|zip ?code|post ?code|postal|postalcode|plz|postleitzahl|pin ?code|cep)\b")
_PHONE = re.compile(r"\b(phone|telephone|tel|mobile|fax)\b")
_DATE = re.compile(
    r"(?<!to )\b(date|datetime|timestamp|dob|birthday|birthdate|datum|fecha)$|^(date|dt|fecha) "
)
_CALENDAR = re.compile(r"^(year|yr|quarter|qtr|month|day|weekday|jahr|année|año|ano)$")
_EVENT = re.compile(r"\b(created|updated|modified|joined|hired|sign ?up|registered|born|since)( at| on)?$")
_TIME = re.compile(r"\b(time|ts|epoch|start|end|at)$")
_CLASS = re.compile(r"\b(class|classes|label|labels|target|truth|classe|klasse|clase)( (id|code|name))?$")
_GROUP = re.compile(
    r"^(species|variety|cultivar|diagnosis|outcome|category|group|type|segment)( (id|code|name))?$"
)
_CLUSTER = re.compile(r"^(k ?means )?clusters?( (name|id|label|labels|number))?( \d+)?$")
_RESULT = re.compile(r"^(distance|silhouette|far)( \d+)?$")
_GENERATED = re.compile(r"^column \d+$")


@lru_cache(maxsize=1024)
def _words(name: str) -> str:
    """CustomerID and customer_id both become "customer id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name[:200])
    return " ".join(re.findall(r"(?:[^\W_]|°)+|#", spaced.lower()))


def says_identifier(name: str) -> bool:
    return bool(_IDENTIFIER.search(_words(name)))


def says_individual(name: str) -> bool:
    """Whole numbers under "patient" say which one. Under "patients" they count."""
    return bool(re.fullmatch(_INDIVIDUALS, _words(name)))


def says_postal_code(name: str) -> bool:
    return bool(_POSTAL.search(_words(name)))


def says_phone(name: str) -> bool:
    return bool(_PHONE.search(_words(name)))


def says_date(name: str) -> bool:
    return bool(_DATE.search(_words(name)))


def says_calendar_part(name: str) -> bool:
    return bool(_CALENDAR.search(_words(name)))


def says_event(name: str) -> bool:
    return bool(_EVENT.search(_words(name)))


def says_time(name: str) -> bool:
    return bool(_TIME.search(_words(name)))


def says_class(name: str) -> bool:
    return bool(_CLASS.search(_words(name)))


def says_group(name: str) -> bool:
    """Less telling than `says_class`."""
    return bool(_GROUP.search(_words(name)))


def is_generated(name: str) -> bool:
    return bool(_GENERATED.search(name))


def earlier_results(names: list[str]) -> set[str]:
    """Cluster columns, and those that an export puts after one. Elsewhere "distance" is a measurement."""
    found: set[str] = set()
    follows = False
    for name in names:
        follows = bool(_CLUSTER.search(_words(name)) or (follows and _RESULT.search(_words(name))))
        if follows:
            found.add(name)
    return found
