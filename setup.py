"""Hand the metadata in settings.ini to setuptools."""

from configparser import ConfigParser

from setuptools import setup

# With no default section, [DEFAULT] does not leak into [extras].
settings = ConfigParser(default_section="")
settings.read("settings.ini", encoding="utf-8")
project = settings["DEFAULT"]

setup(
    author=project["author"],
    keywords=project["keywords"],
    classifiers=project["classifiers"].strip().splitlines(),
    install_requires=project["requirements"].split(),
    extras_require={name: value.split() for name, value in settings["extras"].items()},
)
