"""Random producer and consumer kernels: as TTGIR, and as a simulation that never sees the text."""

import itertools
import re
from typing import NamedTuple

from support.generators.writer import Writer


class Item(NamedTuple):
    """One statement of the consumer's loop."""

    tag: int
    kind: str  # wait, view, load, dot, async, retire or release
    buffer: int = 0
    number: int = 0  # the pendings of a retire, and how many iterations a release trails
    style: str = ""


class Pipeline(NamedTuple):
    depth: int
    buffers: int
    producers: str  # separate, shared, or skewed: shared, and a turn ahead on the first buffer
    uses_tokens: bool
    counter: str
    body: list[Item]

    def reordered_as(self, text):
        by_tag = {item.tag: item for item in self.body}
        return self._replace(body=[by_tag[int(n)] for n in re.findall(r"tag = (\d+)", text)])


_VIEWS = ["trans", "reshape", "subslice", "reinterpret", "generic", "if", "for", "while", "select"]


def random_pipeline(random):
    depth, buffers = random.randint(1, 3), random.randint(1, 2)
    strands = []
    for buffer in range(buffers):
        strand = [("wait", buffer)]
        for _ in range(random.randint(1, 2)):
            strand += [
                ("view", buffer, 0, random.choice(_VIEWS)) for _ in range(random.randrange(4))
            ]
            kind = random.choice(["load", "dot", "dot", "async", "async"])
            nest = "" if kind == "async" else random.choice(["", "", "if", "for"])
            strand.append((kind, buffer, 0, nest))
            if kind == "async":
                strand.append(("retire", buffer, random.choice([0, 0, 1, 1, 2])))
        strands.append(strand)
    body = []
    while strands := [strand for strand in strands if strand]:
        body.append(random.choice(strands).pop(0))
    for buffer in range(buffers):
        place = random.randint(1, len(body) + 1)
        lag = random.choice([0, 0, random.randrange(depth), min(depth - (place > 1), 2)])
        body.insert(place, ("release", buffer, lag))
    return Pipeline(
        depth,
        buffers,
        random.choice(["separate", "separate", "shared", "skewed"]) if buffers > 1 else "separate",
        random.random() < 0.5,
        random.choice(["remainder", "quotient", "wrapping"]),
        [Item(tag, *fields) for tag, fields in enumerate(body)],
    )


def _producer_turns(pipeline, trips):
    """For each producer, the (buffer, turn) pairs that it fills, in order."""
    if pipeline.producers == "separate":
        return [[(b, turn) for turn in range(trips)] for b in range(pipeline.buffers)]
    if pipeline.producers == "shared":
        return [[(b, turn) for turn in range(trips) for b in range(pipeline.buffers)]]
    return [[(0, 0), *(pair for turn in range(trips) for pair in ((0, turn + 1), (1, turn)))]]


def _consumer_events(pipeline, trips):
    """An asynchronous dot is at its worst if it reads at the last moment."""
    events, in_flight = [], []
    for turn, item in itertools.product(range(trips), pipeline.body):
        if item.kind == "async":
            in_flight.append(("read", item.buffer, turn))
        elif item.kind == "retire" or (item.kind == "dot" and not item.style):
            while len(in_flight) > item.number:
                events.append(in_flight.pop(0))
        if item.kind in ("load", "dot"):
            events.append(("read", item.buffer, turn))
        elif item.kind in ("wait", "release") and turn >= item.number:
            events.append((item.kind, item.buffer, turn - item.number))
    return events + in_flight


def simulate(pipeline):
    """Tries every interleaving. Gives the buffers that can be misread, and whether all can hang."""
    trips = pipeline.depth + 4
    consumer, producers = _consumer_events(pipeline, trips), _producer_turns(pipeline, trips)
    misread, hangs = set(), False
    start = (0, *[0] * len(producers))
    seen, pending = {start}, [start]
    while pending:
        state = pending.pop()
        done = set(consumer[: state[0]])
        filled = {pair for fills, n in zip(producers, state[1:], strict=True) for pair in fills[:n]}
        movers = []
        if state[0] < len(consumer):
            kind, buffer, turn = consumer[state[0]]
            if kind == "read" and (buffer, turn + pipeline.depth) in filled:
                misread.add(buffer)
            if kind != "wait" or (buffer, turn) in filled:
                movers.append(0)
        for number, fills in enumerate(producers, 1):
            for buffer, turn in fills[state[number] :][:1]:
                if turn < pipeline.depth or ("release", buffer, turn - pipeline.depth) in done:
                    movers.append(number)
        hangs |= not movers and state[0] < len(consumer)
        for mover in movers:
            following = (*state[:mover], state[mover] + 1, *state[mover + 1 :])
            if following not in seen:
                seen.add(following)
                pending.append(following)
    return misread, hangs


_TILE = "!ttg.memdesc<64x64xf16, #shared, #smem, mutable>"
_BARRIER = "!ttg.memdesc<1xi64, #shared, #smem, mutable>"
_DATA = "tensor<64x64xf16>"


class ProducersAndConsumer(Writer):
    def __init__(self, seed):
        super().__init__(seed)
        self.pipeline = pipeline = random_pipeline(self.random)
        depth = pipeline.depth
        self.tiles = _TILE.replace("<", f"<{depth}x")
        self.barriers = _BARRIER.replace("<", f"<{depth}x")
        self.token = f"tensor<{depth}x!nvws.token>"

    def write(self):
        pipeline, buffers = self.pipeline, range(self.pipeline.buffers)
        self.definitions += [
            "#shared = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>",
            "#smem = #ttg.shared_memory",
        ]
        for name, type in {
            "n": "i32",
            "m": "i32",
            "flag": "i1",
            "pick": "i1",
            "data": _DATA,
        }.items():
            self.argument(type, f"%{name}")
        self.line(
            *(f"%c{number} = arith.constant {number} : i32" for number in range(4)),
            f"%depth = arith.constant {pipeline.depth} : i32",
            f"%scratch = ttg.local_alloc : () -> {_TILE}",
            "%task = ttng.get_async_task_id : i32",
        )
        for buffer in buffers:
            self.line(f"%buffer{buffer} = ttg.local_alloc : () -> {self.tiles}")
            if pipeline.uses_tokens:
                self.line(f"%token{buffer} = nvws.create_token : {self.token}")
            else:
                for name in ("full", "empty"):
                    self.line(f"%{name}{buffer} = ttg.local_alloc : () -> {self.barriers}")
        groups = [[b] for b in buffers] if pipeline.producers == "separate" else [buffers]
        for number, group in enumerate([None, *groups]):
            with self.region(f"scf.if {self.op(f'arith.cmpi eq, %task, %c{number} : i32')} {{"):
                self.consumer() if group is None else self.producer(group)
        self.function([], "@kernel", "tt")

    def sync(self, token_op, barriers, buffer, slot, tag=""):
        is_wait = token_op in ("producer_acquire", "consumer_wait")
        if self.pipeline.uses_tokens:
            phase, types = (", %flag", ", i32, i1") if is_wait else ("", ", i32")
            text = f"nvws.{token_op} %token{buffer}, {slot}{phase} {tag} : {self.token}{types}"
        else:
            view = self.slot_of(f"%{barriers}{buffer}", slot, self.barriers, _BARRIER)
            op = f"wait_barrier {view}, %c1" if is_wait else f"arrive_barrier {view}, 1"
            text = f"ttng.{op} {tag} : {_BARRIER}"
        self.line(text)

    def slot_of(self, array, slot, array_type, type):
        return self.op(f"ttg.memdesc_index {array}[{slot}] : {array_type} -> {type}")

    def fill(self, buffer, slot):
        self.sync("producer_acquire", "empty", buffer, slot)
        tile = self.slot_of(f"%buffer{buffer}", slot, self.tiles, _TILE)
        self.line(f"ttg.local_store %data, {tile} : {_DATA} -> {_TILE}")
        self.sync("producer_commit", "full", buffer, slot)

    def remainder(self, count):
        if self.pipeline.counter == "remainder":
            return self.op(f"arith.remsi {count}, %depth : i32")
        quotient = self.op(f"arith.divui {count}, %depth : i32")
        multiple = self.op(f"arith.muli {quotient}, %depth : i32")
        return self.op(f"arith.subi {count}, {multiple} : i32")

    def producer(self, buffers):
        is_skewed = self.pipeline.producers == "skewed"
        if is_skewed:
            self.fill(0, "%c0")
        self.line("scf.for %turn = %c0 to %n step %c1 : i32 {")
        for buffer in buffers:
            ahead = "%c1" if is_skewed and buffer == 0 else "%c0"
            self.fill(buffer, self.remainder(self.op(f"arith.addi %turn, {ahead} : i32")))
        self.line("}")

    def view(self, item, source, tag):
        types = f"{_TILE} -> {_TILE}"
        loop = "scf.for %i = %c0 to %n step %c1"
        done = f"scf.yield {source} : {_TILE}"
        text = {
            "generic": f'"ttg.memdesc_reshape"({source}) {tag} : ({_TILE}) -> {_TILE}',
            "subslice": f"ttg.memdesc_subslice {source}[0, 0] {tag} : {types}",
            "select": f"arith.select %pick, {source}, %scratch {tag} : {_TILE}",
            "if": f"scf.if %flag -> ({_TILE}) {{\n{done}\n}} else {{\n{done}\n}} {tag}",
            "for": f"{loop} iter_args(%x = %scratch) -> ({_TILE}) : i32 {{\n{done}\n}} {tag}",
            "while": f"scf.while (%x = {source}) : ({_TILE}) -> {_TILE} {{\n"
            f'%go = "my.decide"() : () -> i1\nscf.condition(%go) %x : {_TILE}\n'
            f"}} do {{\n^bb0(%y: {_TILE}):\nscf.yield %y : {_TILE}\n}} attributes {tag}",
        }
        return self.op(text.get(item.style, f"ttg.memdesc_{item.style} {source} {tag} : {types}"))

    def read(self, item, source, tag):
        if item.style:
            head = {"if": "scf.if %flag {", "for": "scf.for %i = %c0 to %m step %c1 : i32 {"}
            self.line(head[item.style])
        if item.kind == "load":
            result = self.op(f"ttg.local_load {source} {tag} : {_TILE} -> {_DATA}")
        else:
            tag = tag.replace("{", "{isAsync = true, ") if item.kind == "async" else tag
            types = f"{_DATA} * {_TILE} -> {_DATA}"
            result = self.op(f"ttng.warp_group_dot %data, {source}, %data {tag} : {types}")
        self.lines += ["}"] if item.style else []
        return result

    def release(self, item, slots, tag):
        if item.number:
            is_due = self.op(f"arith.cmpi sge, %turn, %c{item.number} : i32")
            self.line(f"scf.if {is_due} {{")
        self.sync("consumer_release", "empty", item.buffer, slots[item.number], tag)
        self.lines += ["}"] if item.number else []

    def consumer(self):
        self.line(
            "%last:3 = scf.for %turn = %c0 to %n step %c1"
            " iter_args(%s0 = %c0, %s1 = %c0, %s2 = %c0) -> (i32, i32, i32) : i32 {"
        )
        slots = ["%s0", "%s1", "%s2"]
        if self.pipeline.counter != "wrapping":
            turns = [self.op(f"arith.subi %turn, %c{lag} : i32") for lag in range(3)]
            slots = [self.remainder(turn) for turn in turns]
        buffers = range(self.pipeline.buffers)
        tiles = [self.slot_of(f"%buffer{b}", slots[0], self.tiles, _TILE) for b in buffers]
        results = {}
        for item in self.pipeline.body:
            tag, tile = f"{{tag = {item.tag}}}", tiles[item.buffer]
            if item.kind == "wait":
                self.sync("consumer_wait", "full", item.buffer, slots[0], tag)
            elif item.kind == "view":
                tiles[item.buffer] = self.view(item, tile, tag)
            elif item.kind == "release":
                self.release(item, slots, tag)
            elif item.kind == "retire":
                name = self.fresh()
                self.line(
                    f"{name}:2 = ttng.warp_group_dot_wait {results[item.buffer]}, {tile}"
                    f" {{pendings = {item.number} : i32, tag = {item.tag}}} : {_DATA}, {_TILE}"
                )
                tiles[item.buffer] = f"{name}#1"
            else:
                results[item.buffer] = self.read(item, tile, tag)
        following = self.op("arith.addi %s0, %c1 : i32")
        wraps = self.op(f"arith.cmpi eq, {following}, %depth : i32")
        slot = self.op(f"arith.select {wraps}, %c0, {following} : i32")
        self.lines += [f"scf.yield {slot}, %s0, %s1 : i32, i32, i32", "}"]
        self.op(f"ttng.warp_group_dot_wait %data {{pendings = 0 : i32}} : {_DATA}")
