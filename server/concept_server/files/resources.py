"""Which files beside the code are read, by their paths. Only a bundle's values are ever kept."""

import re
from collections.abc import Collection
from typing import Literal

Role = Literal["", "bundle", "android", "config", "mapper", "contract"]
RESOURCE_SUFFIXES = (".properties", ".xml", ".yml", ".yaml")

_LANGUAGES = (
    "af ar az be bg bn bs ca cs cy da de el en eo es et eu fa fi fr ga gl he hi hr hu hy id in is it iw ja ka"
    " kk ko lt lv mk ms nb nl nn no pl pt ro ru sk sl sq sr sv ta th tr uk ur vi zh"
)
_LOCALE = re.compile(
    rf"_(?:{_LANGUAGES.replace(' ', '|')})(?:[_-][A-Z][A-Za-z]{{1,3}}){{0,2}}(?=\.properties$)"
)
_BUNDLE = re.compile(
    r"(?:^|/)(?:i18n|l10n|lang|languages?|locales?|messages|translations?|bundles?|nls)/"
    r"|(?:messages?|bundle|labels|strings|errors|texts?|i18n|language|resources)\.properties$",
    re.IGNORECASE,
)
_CONFIG = re.compile(
    r"(?:^|[/_.-])(?:application|bootstrap|config\w*|db|database|datasource|jdbc|env|secrets?|credentials?)"
    r"(?:[_.-][^/]*)?$",
    re.IGNORECASE,
)
_ANDROID = re.compile(
    r"(?:^|/)(?:res|composeResources)[^/]*/values[^/]*/[^/]*(?:string|plural|array|transl)[^/]*$"
    r"|(?:^|/)(?:res[^/]*/(?:layout|menu|navigation|xml)[^/]*/[^/]*|AndroidManifest\.xml)$"
)
_MAPPER = re.compile(r"(?:mapper|mapping|mybatis|sqlmap|dao|repository)", re.IGNORECASE)
_YAML = re.compile(
    r"(?:^|/)(?:resources|conf|config)/(?:config/)?[^/]+$|(?:^|/)(?:application|bootstrap)[^/]*$"
)
_CONTRACT = re.compile(r"openapi|swagger|(?:^|[/_.-])(?:apis?|oas|specs?|contracts?)[/_.-]", re.IGNORECASE)


def role_of(path: str, translated: Collection[str] = ()) -> Role:
    """`translated` holds the `base_name` of each file that has a locale in its name."""
    if path.endswith(".properties"):
        base = base_name(path)
        is_bundle = base != path or base in translated or _BUNDLE.search(base)
        return "bundle" if is_bundle and not _CONFIG.search(base.rpartition("/")[2]) else "config"
    if path.endswith(".xml"):
        return "android" if _ANDROID.search(path) else "mapper" if _MAPPER.search(path) else ""
    if path.endswith((".yml", ".yaml")):
        return "config" if _YAML.search(path) else "contract" if _CONTRACT.search(path) else ""
    return ""


def base_name(path: str) -> str:
    """`messages.properties` for `messages_de.properties`."""
    return _LOCALE.sub("", path)
