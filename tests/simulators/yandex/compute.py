"""Instances, and the operations that change them."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from itertools import count

from google.protobuf.empty_pb2 import Empty

from tests.simulators.yandex.rules import FOLDER, check_creation, check_name_and_labels, require
from yandex.cloud.compute.v1 import instance_service_pb2 as messages
from yandex.cloud.compute.v1.instance_pb2 import IPV4, Instance
from yandex.cloud.operation.operation_pb2 import Operation


@dataclass
class _Work:
    polls_left: float
    finish: Callable[[], None]


class Compute:
    def __init__(self):
        self.instances = {}
        """By id."""
        self.operations = {}
        self.folders = {FOLDER}
        self.page_size = 1000
        self.polls = 0
        """How many reads still show a change as under way."""
        self.boot_polls = 0
        """How many more it takes to make an instance."""
        self._work = {}
        self._numbers = count(1)

    def poll(self):
        for id, work in self._work.copy().items():
            work.polls_left -= 1
            if work.polls_left < 0:
                self._work.pop(id).finish()

    def list(self, message):
        self._check_folder(message.folder_id)
        require(0 <= message.page_size <= 1000, "page_size: at most 1000")
        require(not message.filter, "filter: not simulated", 501)
        size = min(message.page_size or 100, self.page_size)
        rest = [
            _basic_view(instance)
            for id, instance in self.instances.items()
            if instance.folder_id == message.folder_id and id > message.page_token
        ]
        token = rest[size - 1].id if len(rest) > size else ""
        return messages.ListInstancesResponse(instances=rest[:size], next_page_token=token)

    def get(self, message):
        instance = self._instance(message.instance_id)
        return instance if message.view == messages.FULL else _basic_view(instance)

    def get_operation(self, message):
        require(message.operation_id in self.operations, "Operation not found", 404)
        return self.operations[message.operation_id]

    def create(self, message):
        self._check_folder(message.folder_id)
        check_creation(message)
        self._check_free(message.folder_id, message.name)
        instance = _instance_from(message, next(self._numbers))
        self.instances[instance.id] = instance
        return self._begin("Create", instance, Instance.PROVISIONING, Instance.RUNNING)

    def start(self, message):
        instance = self._idle(message.instance_id)
        require(instance.status == Instance.STOPPED, "The instance is not stopped", 412)
        return self._begin("Start", instance, Instance.STARTING, Instance.RUNNING)

    def update(self, message):
        instance, paths = self._idle(message.instance_id), message.update_mask.paths
        require(paths, "update_mask: without it, every field that is left out would be reset")
        require({*paths} <= {"name", "description", "labels", "metadata"}, "Stop it first", 412)
        check_name_and_labels(message)
        if "name" in paths and message.name != instance.name:
            self._check_free(instance.folder_id, message.name)
        source = Instance(**{path: getattr(message, path) for path in paths})
        for path in paths:
            instance.ClearField(path)
        instance.MergeFrom(source)
        return self._begin("Update", instance, Instance.UPDATING, instance.status)

    def delete(self, message):
        return self._begin("Delete", self._idle(message.instance_id), Instance.DELETING, None)

    def add(self, name, zone_id, **fields):
        """Put in a running instance, as someone else would."""
        id = _id(next(self._numbers))
        defaults = {"folder_id": FOLDER, "status": Instance.RUNNING}
        self.instances[id] = Instance(id=id, name=name, zone_id=zone_id, **defaults | fields)
        return self.instances[id]

    def _begin(self, verb, instance, meanwhile, afterwards):
        operation = Operation(id=f"operation{len(self.operations)}", description=f"{verb} instance")
        metadata = getattr(messages, f"{verb}InstanceMetadata")
        operation.metadata.Pack(metadata(instance_id=instance.id))
        self.operations[operation.id] = operation

        def finish():
            operation.done = True
            if afterwards is None:
                self.instances.pop(instance.id, None)
                operation.response.Pack(Empty())
            else:
                instance.status = afterwards
                operation.response.Pack(_basic_view(instance))

        instance.status = meanwhile
        polls = self.polls + (self.boot_polls if verb == "Create" else 0)
        self._work[instance.id] = _Work(polls, finish)
        return operation

    def _instance(self, id):
        require(id in self.instances, f"Instance {id} not found", 404)
        return self.instances[id]

    def _idle(self, id):
        instance = self._instance(id)
        require(id not in self._work, f"Instance {id} has an operation in progress", 412)
        return instance

    def _check_folder(self, id):
        require(id in self.folders, "Permission denied", 403)

    def _check_free(self, folder_id, name):
        taken = {each.name for each in self.instances.values() if each.folder_id == folder_id}
        require(not name or name not in taken, f"Instance with name {name} already exists", 409)


def _id(number):
    return f"fhm{number:017}"


def _basic_view(instance):
    """Metadata is left out of everything but a Get that asks for it."""
    view = deepcopy(instance)
    view.ClearField("metadata")
    return view


def _instance_from(message, number):
    copied = ("folder_id", "name", "description", "labels", "zone_id", "platform_id", "metadata")
    copied += ("scheduling_policy", "network_settings", "service_account_id")
    instance = Instance(id=_id(number), **{name: getattr(message, name) for name in copied})
    instance.fqdn = f"{message.hostname or instance.id}.ru-central1.internal"
    instance.created_at.FromSeconds(1_800_000_000 + number)
    instance.network_settings.type = message.network_settings.type or "STANDARD"
    for field, value in message.resources_spec.ListFields():
        setattr(instance.resources, field.name, value)
    instance.resources.core_fraction = message.resources_spec.core_fraction or 100
    instance.boot_disk.disk_id = f"disk{number}"
    instance.boot_disk.auto_delete = message.boot_disk_spec.auto_delete
    for index, spec in enumerate(message.network_interface_specs):
        interface = instance.network_interfaces.add(index=str(index), subnet_id=spec.subnet_id)
        address = interface.primary_v4_address
        address.address = f"10.{index}.{number // 256}.{number % 256}"
        if spec.primary_v4_address_spec.HasField("one_to_one_nat_spec"):
            address.one_to_one_nat.address = f"198.18.{number // 256}.{number % 256}"
            address.one_to_one_nat.ip_version = IPV4
    return instance
