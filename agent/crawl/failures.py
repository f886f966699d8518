"""Why a request failed, in words that a person can act on. Only the host is named: a full URL may hold a token."""

import ssl
from http import HTTPStatus

import aiohttp

from agent.crawl.addresses import REFUSED
from agent.crawl.limits import Unreadable

_ADVICE = {
    304: " It did so to a request that was not conditional, which is a fault on the site.",
    401: " It needs a user name and password, or those given are wrong.",
    403: " It may need credentials, or it turns away feed readers.",
    404: " Check the address, or add the site again to find its current feed.",
    410: " The publisher has withdrawn this address, so it is no longer polled. Remove it, or add the site again.",
    429: " It is limiting requests.",
}


class BadStatus(Unreadable):
    """The server answered, but not with the document."""

    def __init__(self, host: str, status: int, retry_at: float = 0) -> None:
        phrase = next((f" {each.phrase}" for each in HTTPStatus if each == status), "")
        advice = _ADVICE.get(status, " The fault is on the site, and is usually brief." if status >= 500 else "")
        super().__init__(f"{host} answered {status}{phrase}.{advice}")
        self.status = status
        self.passing = status >= 500 or status == 429
        self.retry_at = retry_at


class Busy(Unreadable):
    """The request was not made, through no fault of this source."""

    def __init__(self, message: str, retry_at: float) -> None:
        super().__init__(message)
        self.retry_at = retry_at


def explain(error: Exception, host: str, seconds: float) -> Unreadable:
    """Translate what aiohttp or the socket raised."""
    if isinstance(error, TimeoutError):
        return Unreadable(f"{host} timed out: it did not send a whole answer within the limit of {seconds:g} seconds.")
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        cause = getattr(error.certificate_error, "verify_message", "it could not be verified").rstrip(".")
        return Unreadable(f"The TLS certificate of {host} is not trusted: {cause}.")
    if isinstance(error, aiohttp.ClientSSLError | ssl.SSLError):
        return Unreadable(f"No secure connection to {host} could be made. Check whether the site offers https.")
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return Unreadable(f"The name {host} was not found. Check its spelling and this machine's network connection.")
    if isinstance(error, aiohttp.ClientConnectorError):
        if REFUSED in str(error.os_error):
            return Unreadable(f"Refused to connect to {host}: {REFUSED}.")
        return Unreadable(f"Cannot connect to {host}. The site may be down, or the address or port wrong.")
    if isinstance(error, aiohttp.ClientPayloadError):
        return Unreadable(f"{host} sent a body that was cut short or wrongly compressed.")
    if isinstance(error, aiohttp.ClientResponseError):
        return Unreadable(f"{host} sent an answer that is not valid HTTP. Check the address and port.")
    if isinstance(error, aiohttp.ClientConnectionError | ConnectionError):
        return Unreadable(f"{host} closed the connection without an answer.")
    if isinstance(error, OSError):
        return Unreadable(f"The answer from {host} could not be kept: {error.strerror}.")
    return Unreadable(f"No valid request to {host} can be made from this address and its headers.")
