"""A self-signed certificate, because browsers lend their camera only to HTTPS pages."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path
from ssl import PROTOCOL_TLS_SERVER, SSLContext

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from referee.base.folders import config_folder
from referee.storage.files import PRIVATE, overwrite

LIFETIME = timedelta(days=800)  # Apple refuses more than 825
MARGIN = timedelta(days=2)  # for a phone whose clock differs


def certificate_for(addresses: Sequence[str]) -> Path:
    """A PEM file with the certificate and its key. It is kept while it serves, as each new one means a new warning."""
    path = config_folder() / "phone-certificate.pem"
    if not _still_serves(path, addresses):
        overwrite(path, _new_certificate(addresses), PRIVATE)
    return path


def _still_serves(path: Path, addresses: Sequence[str]) -> bool:
    try:
        SSLContext(PROTOCOL_TLS_SERVER).load_cert_chain(path, password="")
        certificate = x509.load_pem_x509_certificate(path.read_bytes())
        names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except (OSError, ValueError, x509.ExtensionNotFound):
        return False
    covered = {str(address) for address in names.get_values_for_type(x509.IPAddress)}
    return covered >= set(addresses) and datetime.now(UTC) + MARGIN < certificate.not_valid_after_utc


def _new_certificate(addresses: Sequence[str]) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Spit referee")])
    start = datetime.now(UTC) - MARGIN
    certificate = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + LIFETIME)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address(a)) for a in addresses]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return certificate.public_bytes(pem) + private
