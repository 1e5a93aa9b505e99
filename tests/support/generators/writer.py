"""The base of every generator: seeded choices, names, values in scope, regions and functions.

A generator is a subclass with a `write` method, and `Generator(seed).text` is its program:

    class Sums(Writer):
        def write(self):
            self.argument("vector<4xi32>")
            self.statements = [self.add]
            self.steps(5)
            self.function(self.scope[-1:])

        def add(self):
            type = "vector<4xi32>"
            self.emit(type, f"arith.addi {self.pick(type)}, {self.pick(type)} : {type}")

`Other(self)`, with a writer in place of the seed, writes into the same program and sees the same
values. That is how a generator borrows the statements of another.
"""

from contextlib import contextmanager
from functools import cached_property
from itertools import count
from random import Random

from support.text import listed


class Value(str):
    """A name. `kind` is the pool that it is picked from: its type, or what `spell` makes one of."""

    def __new__(cls, name, type=None, kind=None):
        value = super().__new__(cls, name)
        value.type, value.kind = type, type if kind is None else kind
        return value


class Values(list):
    """In a text, it stands for the names."""

    def __str__(self):
        return listed(self)

    @property
    def kinds(self):
        return [value.kind for value in self]

    @property
    def types(self):
        return listed(value.type for value in self)

    @property
    def typed(self):
        return f"{self} : {self.types}" if self else ""

    @property
    def declared(self):
        return listed(f"{value}: {value.type}" for value in self)

    @property
    def assigned(self):
        return f"{self} = " if self else ""

    @property
    def arrow(self):
        return f"-> ({self.types})" if self else ""

    def starting_as(self, inits):
        return listed(f"{value} = {init}" for value, init in zip(self, inits, strict=True))


class Writer:
    def __init__(self, seed):
        if isinstance(seed, Writer):
            shared = "seed random definitions lines scope arguments numbers _names _outer"
            vars(self).update({name: getattr(seed, name) for name in shared.split()})
        else:
            self.seed, self.random = seed, Random(seed)
            self.definitions, self._names, self._outer = [], count(), []
            self.lines, self.scope, self.arguments, self.numbers = [], [], Values(), []
        self.statements, self.nests = [], []
        """What `steps` draws from: methods that write plain ops, and ops with regions."""

    def write(self):
        raise NotImplementedError

    @cached_property
    def text(self):
        self.write()
        return "\n".join([*self.definitions, ""])

    def chance(self, probability):
        return self.random.random() < probability

    def one_of(self, *choices):
        return self.random.choice(choices)

    def recent(self, values, *windows):
        """One of the last few values. How few is drawn from `windows`."""
        return self.random.choice(values[-self.random.choice(windows) :])

    def steps(self, number):
        for _ in range(number):
            self.random.choice(self.statements + self.nests * (self.depth < 2))()

    def spell(self, kind):
        """The type of the values of a kind."""
        return kind

    def fresh(self, kind=None):
        """A new name, which nothing picks."""
        return Value(f"%v{next(self._names)}", self.spell(kind), kind)

    def fresh_values(self, kinds):
        return Values(map(self.fresh, kinds))

    def keep(self, value):
        self.scope.append(value)
        return value

    def argument(self, kind, name=None):
        """Adds an argument to the function that is being written."""
        self.arguments.append(Value(name, self.spell(kind), kind) if name else self.fresh(kind))
        return self.keep(self.arguments[-1])

    def line(self, *texts):
        self.lines += texts

    def op(self, text, kind=None):
        """Writes an op with one result, which nothing picks."""
        self.line(f"{(value := self.fresh(kind))} = {text}")
        return value

    def emit(self, kind, text):
        """Writes an op with one result, which comes into scope."""
        return self.keep(self.op(text, kind))

    def constant(self, literal, kind="index"):
        type = str(self.spell(kind))
        return self.op(
            f"arith.constant {f'dense<{literal}>' if '<' in type else literal} : {type}", kind
        )

    def number(self, value):
        """An index constant at the top of the function, so that any place can use it."""
        self.numbers += [value] * (value not in self.numbers)
        return Value(f"%c{value}", "index")

    def arith(self, name, *operands):
        """An op whose result is of the last operand's type. Nothing picks it."""
        last = operands[-1]
        return self.op(f"arith.{name} {listed(operands)} : {last.type}", last.kind)

    def visible(self, kind):
        return [value for value in self.scope if value.kind == kind]

    def pick(self, kind):
        """A value in scope, more often a recent one. Now and then it is made anew."""
        known = self.visible(kind)
        return self.make(kind) if not known or self.chance(0.05) else self.recent(known, 1, 2, 9)

    def picks(self, kinds):
        return Values(map(self.pick, kinds))

    def make(self, kind):
        return self.keep(self.constant(self.random.randint(1, 99), kind))

    @property
    def depth(self):
        return len(self._outer)

    @property
    def outermost(self):
        """The values in scope that are in no region."""
        return self._outer[0] if self._outer else self.scope

    @contextmanager
    def deeper(self):
        self._outer.append(list(self.scope))
        yield
        self._outer.pop()

    @contextmanager
    def region(self, head, arguments=(), tail="}"):
        """Between `head` and `tail`, `arguments` are in scope. What is defined there is local."""
        outer = list(self.scope)
        self.line(head)
        with self.deeper():
            self.scope += arguments
            yield
        self.line(tail)
        self.scope[:] = outer

    @contextmanager
    def results(self, kinds):
        """Gives an op's results, which come into scope after its regions."""
        values = self.fresh_values(kinds)
        yield values
        self.scope += values

    def scf_if(self, condition, kinds, then, otherwise=None):
        """Each function writes a branch, and gives what it yields."""
        with self.results(kinds) as results:
            head = f"{results.assigned}scf.if {condition} {results.arrow} {{"
            for opener, body in ((head, then), ("else {", otherwise or then)):
                with self.region(opener):
                    self.line(f"scf.yield {Values(body()).typed}")
        return results

    def scf_for(self, bounds, inits, body, type="index", kinds=None):
        """`body(counter, *carried)` gives what is yielded. `kinds` default to those of `inits`."""
        kinds = kinds or Values(inits).kinds
        counter, carried = self.fresh(type), self.fresh_values(kinds)
        head = "scf.for {} = {} to {} step {}".format(counter, *bounds)
        head += f" iter_args({carried.starting_as(inits)}) {carried.arrow}" * bool(inits)
        head += f" : {type}" * (type != "index")
        with (
            self.results(kinds) as results,
            self.region(f"{results.assigned}{head} {{", [counter, *carried]),
        ):
            self.line(f"scf.yield {Values(body(counter, *carried)).typed}")
        return results

    def scf_while(self, inits, kinds, before, after):
        """`before(*carried)` gives the condition and values of `kinds`, which `after` takes."""
        first, second = self.fresh_values(Values(inits).kinds), self.fresh_values(kinds)
        with self.results(kinds) as results:
            head = f"scf.while ({first.starting_as(inits)}) : ({first.types}) -> ({second.types})"
            with self.region(f"{results.assigned}{head} {{", first):
                condition, *values = before(*first)
                self.line(f"scf.condition({condition}) {Values(values).typed}")
            with self.region(f"do {{ ^bb0({second.declared}):", second):
                self.line(f"scf.yield {Values(after(*second)).typed}")
        return results

    def linalg_generic(self, inputs, inits, maps, iterators, elements, body):
        """A map lists indices over d0, d1..., or is None for all. `body` takes `elements`.

        Gives the results, which are like `inits` and are not in scope.
        """
        inputs, inits, arguments = Values(inputs), Values(inits), self.fresh_values(elements)
        results = Values(Value(self.fresh(), init.type, init.kind) for init in inits)
        loops = listed(f"d{loop}" for loop in range(len(iterators)))
        maps = listed(
            f"affine_map<({loops}) -> ({loops if each is None else each})>" for each in maps
        )
        kinds = listed(f'"{each}"' for each in iterators)
        head = (
            f"{results} = linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}"
            f" ins({inputs.typed}) outs({inits.typed}) {{ ^bb0({arguments.declared}):"
        )
        with self.region(head, tail=f"}} {results.arrow}"):
            self.line(f"linalg.yield {Values(body(*arguments)).typed}")
        return results

    def function(self, results=(), name="@main", dialect="func"):
        """Ends the function that is being written. `name` may start with its visibility."""
        results = Values(results)
        head = f"{dialect}.func {name}({self.arguments.declared}) {results.arrow} {{"
        numbers = [f"%c{n} = arith.constant {n} : index" for n in self.numbers]
        self.definitions += [head, *numbers, *self.lines, f"{dialect}.return {results.typed}", "}"]
        for part in self._open_function():
            part.clear()

    @contextmanager
    def aside(self):
        """For writing a callee in the middle of its caller."""
        saved = [list(part) for part in self._open_function()]
        for part in self._open_function():
            part.clear()
        yield
        for part, entries in zip(self._open_function(), saved, strict=True):
            part[:] = entries

    def _open_function(self):
        return self.lines, self.scope, self.arguments, self.numbers

    def call(self, name, operands, kinds, dialect="func"):
        operands = Values(operands)
        with self.results(kinds) as results:
            types = f"({operands.types}) -> ({results.types})"
            self.line(f"{results.assigned}{dialect}.call {name}({operands}) : {types}")
        return results
