"""Results given as a URL, or as the name of a competition's published field."""

import ssl
from dataclasses import dataclass
from email.message import Message
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from ....transforms.errors import InputError
from ....transforms.readers import Download, Options
from ....transforms.readers.files import limits

GITHUB = "https://github.com"
_TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class PublishedField:
    """All the entrants' files of a competition, in a repository at a fixed commit."""

    suite: str
    repository: str
    commit: str
    options: Options
    credit: str


FIELDS = {
    "cec2022-official": PublishedField(
        "cec2022",
        "abhisheka456/2022-SO-BO",
        "9a77338a541776b4464bae82ceb0246a400ea696",
        Options(
            only=("Results_and_Ranking/*.txt", "Results_and_Ranking/*.dat"), exclude=("*.zip",)
        ),
        "A. Kumar, P. N. Suganthan, K. V. Price, A. W. Mohamed, A. A. Hadi and the entrants",
    ),
    "cec2017-official": PublishedField(
        "cec2017",
        "dgsotiropoulos/CEC-Benchmarks",
        "7cf4538871f626d68447d7b193f689c2df9c1b38",
        # The zips repeat the files beside them, and MOS-CEC2012 was not ranked.
        Options(
            algorithm="LSHADE-cnEpSin",
            only=("Collect_CEC2017_data/A[01][0-9]",),
            exclude=("*.zip", "res_cec2012"),
        ),
        "N. H. Awad, M. Z. Ali, P. N. Suganthan, J. J. Liang, B. Y. Qu and the entrants, in "
        "D. G. Sotiropoulos's copy",
    ),
}


def published_field(given: str) -> PublishedField | None:
    """The field of this name, unless a file or folder here has the name."""
    return None if Path(given).exists() else FIELDS.get(given)


def credits(inputs: list[str]) -> list[str]:
    return [
        f"These results are the work of {field.credit}: {GITHUB}/{field.repository}, commit "
        f"{field.commit[:7]}. No licence is stated; credit them when you publish."
        for field in filter(None, map(published_field, inputs))
    ]


def locate(given: str, mirror: str = GITHUB) -> Path | Download:
    """A local path as it is; a URL or a published field fetched into memory."""
    if field := published_field(given):
        url = f"{mirror.rstrip('/')}/{field.repository}/archive/{field.commit}.zip"
        return Download(url, given, f"{given}.zip", _fetch(url)[0], field.options)
    if "://" not in given:
        return Path(given).expanduser()
    data, offered = _fetch(given)
    name = PurePosixPath(offered or unquote(urlsplit(given).path)).name
    if data.startswith(b"PK") and not name.lower().endswith((".zip", ".xlsx")):
        name += ".zip"
    # A query may hold an access token, which has no place in the warehouse.
    return Download(urlsplit(given)._replace(query="", fragment="").geturl(), name, name, data)


def _fetch(url: str) -> tuple[bytes, str | None]:
    """The body at a URL, and the file name that the server offers for it."""
    import requests
    from urllib3.exceptions import HTTPError

    if not url.lower().startswith(("http://", "https://")):
        raise InputError(f"{url} is not an http or https address. Give one, or a local path.")
    # The system's certificates, which include those of a company's proxy.
    trusted = ssl.get_default_verify_paths().cafile or True
    try:
        with requests.get(url, stream=True, timeout=_TIMEOUT_SECONDS, verify=trusted) as response:
            response.raise_for_status()
            limits.check_size(url, response.raw.length_remaining or 0, limits.ARCHIVE_BYTES)
            data = bytearray()
            for chunk in response.iter_content(limits.MIB):
                data += chunk
                limits.check_size(url, len(data), limits.ARCHIVE_BYTES)
    except (requests.RequestException, HTTPError) as error:
        raise InputError(
            f"{url} could not be downloaded ({_cause(error)}). Check the address, or download it "
            "yourself and ingest the file."
        ) from None
    headers = Message()
    headers["Content-Disposition"] = response.headers.get("Content-Disposition", "")
    return bytes(data), headers.get_filename()


def _cause(error: BaseException) -> BaseException:
    """The first error of a chain, such as `Connection refused`. Later ones only wrap it."""
    return _cause(error.__context__) if error.__context__ else error
