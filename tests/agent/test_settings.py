import re

import pytest

from agent.errors import InvalidInput
from agent.resources import CONFIG
from agent.settings import Settings, load_settings


@pytest.fixture
def file(tmp_path):
    return tmp_path / "settings.toml"


def test_a_flag_beats_a_variable_which_beats_the_file(file, monkeypatch):
    file.write_text('user = "file"\nretention_days = 1\nrequests_per_host = 1')
    monkeypatch.setenv("NEWSIEVE_USER", "variable")
    monkeypatch.setenv("NEWSIEVE_RETENTION_DAYS", "2")
    settings = load_settings(file, user="flag", listen=None)
    assert (settings.user, settings.retention_days, settings.requests_per_host) == ("flag", 2, 1)


@pytest.mark.parametrize(
    "saved",
    [
        b'\xef\xbb\xbfallowed_networks = ["10.0.0.0/8", "::1"]\r\nlog_level = "debug"\r\n',
        b'NEWSIEVE_ALLOWED_NETWORKS = "10.1.2.3/8, ::1"\n\nLog-Level = "DEBUG"',
    ],
)
def test_files_as_people_save_them(file, saved):
    file.write_bytes(saved)
    assert load_settings(file) == Settings(allowed_networks="10.0.0.0/8,::1", log_level="debug")


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (b"retension_days = 3", "unknown setting, 'retension_days'"),
        (b"retention_days = -1", "NEWSIEVE_RETENTION_DAYS"),
        (b'listen = "localhost"', "HOST:PORT"),
        (b'allowed_networks = "home"', "'home'"),
        (b'redis_url = "localhost:6379"', "redis://"),
        (b'public_url = "news.example"', "https://"),
        (b"user = me", "line 1"),
        ('user = "me"'.encode("utf-16"), "UTF-8"),
    ],
)
def test_a_bad_file_names_the_cause(file, saved, cause):
    file.write_bytes(saved)
    with pytest.raises(InvalidInput, match=re.escape(cause)):
        load_settings(file)


def test_the_example_file_shows_every_setting_with_its_default(file):
    lines = re.findall(r"^# (\w+ = .*)$", (CONFIG / "newsieve.toml").read_text(), re.MULTILINE)
    assert {line.split()[0] for line in lines} == set(Settings.model_fields)
    file.write_text("\n".join(line for line in lines if not line.startswith("data_dir")))
    assert load_settings(file) == Settings()
