import pytest

from recognizers.priority.training import train
from tests.builders import MEDICINE, vocabulary_of


@pytest.fixture(scope="module")
def diseases(tmp_path_factory):
    return vocabulary_of(tmp_path_factory.mktemp("medicine"), MEDICINE, types=("Disease",))


@pytest.fixture(scope="module")
def model(diseases):
    return train(diseases)
