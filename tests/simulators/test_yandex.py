"""The simulator, as the SDK's own stubs see it."""

import grpc
import pytest
from yandex.cloud.compute.v1 import instance_service_pb2 as messages
from yandex.cloud.compute.v1.instance_pb2 import Instance
from yandex.cloud.compute.v1.instance_service_pb2_grpc import InstanceServiceStub
from yandex.cloud.operation.operation_service_pb2 import GetOperationRequest
from yandex.cloud.operation.operation_service_pb2_grpc import OperationServiceStub

from tests.simulators.yandex import TOKEN, Bounds, Yandex
from tests.simulators.yandex.rules import FOLDER, IMAGE, SUBNETS

ZONE = "ru-central1-a"
BEARER = [("authorization", f"Bearer {TOKEN}")]


@pytest.fixture
def cloud():
    with Yandex().running() as simulator:
        yield simulator


@pytest.fixture
def channel(cloud):
    with grpc.insecure_channel(cloud.urls["grpc"].removeprefix("http://")) as opened:
        yield opened


def create(channel, name="one", headers=BEARER, **fields):
    request = messages.CreateInstanceRequest(
        folder_id=FOLDER,
        name=name,
        zone_id=ZONE,
        platform_id="standard-v3",
        resources_spec={"cores": 2, "memory": 2**31},
        boot_disk_spec={"disk_spec": {"size": 2**34, "image_id": IMAGE}},
        network_interface_specs=[{"subnet_id": SUBNETS[ZONE]}],
        **fields,
    )
    return InstanceServiceStub(channel).Create(request, metadata=headers)


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"headers": []}, "UNAUTHENTICATED"),
        ({"name": "taken"}, "ALREADY_EXISTS"),
        ({"name": "a.b"}, "INVALID_ARGUMENT"),
        ({"labels": {"team": "Web"}}, "INVALID_ARGUMENT"),
        ({"labels": {"sum": "f" * 64}}, "INVALID_ARGUMENT"),
    ],
)
def test_a_bad_create_is_refused(cloud, channel, fields, code):
    cloud.compute.add("taken", ZONE)
    with pytest.raises(grpc.RpcError) as refusal:
        create(channel, **fields)
    assert (refusal.value.code().name, len(cloud.instances())) == (code, 1)


def test_a_create_whose_reply_was_lost_is_replayed_by_its_key(cloud, channel):
    headers = [*BEARER, ("idempotency-key", "key")]
    cloud.lose_reply()
    with pytest.raises(grpc.RpcError, match="UNAVAILABLE"):
        create(channel, headers=headers)
    assert [create(channel, headers=headers).id] == list(cloud.compute.operations)


def test_an_operation_takes_its_polls(cloud, channel):
    cloud.compute.polls = 2
    request, stub = (
        GetOperationRequest(operation_id=create(channel).id),
        OperationServiceStub(channel),
    )
    assert [stub.Get(request, metadata=BEARER).done for _ in range(3)] == [False, False, True]
    assert cloud.instances()[0].status == Instance.RUNNING


def test_a_write_that_leaves_the_bounds_is_reported(cloud, channel):
    cloud.bounds, only = Bounds(least_running=1, most=1), cloud.compute.add("only", ZONE)
    create(channel)
    request = messages.DeleteInstanceRequest(instance_id=only.id)
    InstanceServiceStub(channel).Delete(request, metadata=BEARER)
    surge, shortfall = cloud.crashes
    cloud.crashes.clear()
    assert "Create left 1 of 2 running" in surge
    assert "Delete left 0 of 2 running" in shortfall
