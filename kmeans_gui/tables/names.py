"""What a column's name gives away."""

import re
from collections.abc import Callable
from functools import lru_cache

_INDIVIDUALS = (
    "customer|client|user|patient|student|employee|subject|subj|participant|respondent|individual|person"
    "|household|firm|store|sample|specimen"
)
_OWNERS = (
    f"{_INDIVIDUALS}|cust|emp|member|passenger|player|order|product|item|account|row|record|seq|case|object"
    "|movie|track|session|transaction|invoice|loan|policy|ticket"
)


@lru_cache(maxsize=2**15)
def _words(name: str) -> str:
    """CustomerID and customer_id both become "customer id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name[:200])
    return " ".join(re.findall(r"(?:[^\W_]|°)+|#", spaced.lower()))


def _says(pattern: str) -> Callable[[str], bool]:
    return lambda name: re.search(pattern, _words(name)) is not None


says_identifier = _says(
    r"\b(id|ids|uid|uuid|guid|identifier|sku|isbn|ssn|ean|upc|barcode|fips|geoid)\b"
    rf"|\b({_OWNERS}) ?(id|no|nr|num|number|key)$"
    r"|^(#|n°|nº|no|nr|num|number|index|idx|key|row|obs|serial|lot|s ?no|row ?names?)$"
    r"|^(unnamed|index level) \d+$"
    r"|(?<!of )\b(code|codigo|código)$|\w (no|nr|#)$|\b(code|serial|phone|card) number$|nummer$"
)
# Whole numbers under "patient" say which one. Under "patients" they count.
says_individual = _says(f"^({_INDIVIDUALS})$")
says_postal_code = _says(r"\b(zip|zip ?code|post ?code|postal|postalcode|plz|postleitzahl|pin ?code|cep)\b")
says_phone = _says(r"\b(phone|telephone|tel|mobile|fax)\b")

says_date = _says(
    r"(?<!to )\b(date|datetime|timestamp|dob|birthday|birthdate|datum|fecha)$|^(date|dt|fecha) "
)
says_calendar_part = _says(r"^(year|yr|quarter|qtr|month|day|weekday|jahr|année|año|ano)$")
says_event = _says(r"\b(created|updated|modified|joined|hired|sign ?up|registered|born|since)( at| on)?$")
says_time = _says(r"\b(time|ts|epoch|start|end|at)$")

says_class = _says(
    r"\b(class|classes|label|labels|target|truth|classe|klasse|clase)( (id|code|name))?$"
    r"|^(true|actual|known) (cluster|group|y)$|^(cluster|group|y) true$"
)
# Less telling than a class.
says_group = _says(
    r"(\b(species|variety|cultivar|segment)|^(diagnosis|outcome|category|group|type))( (id|code|name))?$"
)

is_generated = _says(r"^column \d+$")
_says_cluster = _says(r"^(k ?means )?clusters?( (name|id|label|labels|number))?( \d+)?$")
_says_result = _says(r"^(distance|silhouette|far)( \d+)?$")


def earlier_results(names: list[str]) -> set[str]:
    """Cluster columns, and those that an export puts after one. Elsewhere "distance" is a measurement."""
    found: set[str] = set()
    follows = False
    for name in names:
        follows = _says_cluster(name) or (follows and _says_result(name))
        if follows:
            found.add(name)
    return found
