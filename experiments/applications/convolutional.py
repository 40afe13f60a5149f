"""Error correction with the convolutional code of constraint length 7 and generators 171 and 133.

A state is the encoder's shift register, newest bit highest. It fixes the two bits that are sent.
"""

from pathlib import Path
from typing import Any

import click
import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from scipy.sparse import coo_array

import tagger
from experiments.applications.command import OUT, OUTPUT_FILE, Application

LENGTH = 7
TAIL = LENGTH - 1  # zeros that end a block and empty the register
GENERATORS = np.array([0o171, 0o133])
REGISTERS = np.arange(1 << LENGTH)
NEWEST = REGISTERS >> TAIL
SENT = (np.bitwise_count(REGISTERS[:, np.newaxis] & GENERATORS) % 2).astype(int)
BLOCK = 1000
DECIBELS = range(8)  # energy per message bit over noise density

Array = NDArray[Any]

_OLDER = REGISTERS >> 1
_MOVES = np.tile(REGISTERS, 2), np.concatenate([_OLDER, _OLDER | 1 << TAIL])
ENCODER = tagger.HMM(
    start=np.where(REGISTERS % (1 << TAIL) == 0, 0.5, 0),
    transitions=coo_array((np.full(2 * len(REGISTERS), 0.5), _MOVES)),
)


def encode(bits: Array) -> Array:
    """Return two bits for each of a block's bits and of its tail."""
    registers = np.convolve(bits, 1 << np.arange(TAIL, -1, -1))
    return np.asarray(SENT[registers].ravel())


def modulate(bits: Array) -> Array:
    return 1.0 - 2.0 * bits


def scores(received: Array) -> Array:
    """In Gaussian noise, a state's log likelihood rises with its correlation with the signal."""
    table: Array = received.reshape(-1, 2) @ modulate(SENT).T
    table[-TAIL:, NEWEST == 1] = -np.inf
    return table


def decode(received: Array) -> Array:
    """Return a block's most likely bits. For hard decisions, pass the signal's signs."""
    return np.asarray(NEWEST[ENCODER.decode(scores(received)).states[:-TAIL]])


def error_rates(decibels: float, blocks: int, generator: np.random.Generator) -> dict[str, float]:
    """Send random bits through noise, with the same energy for each message bit in every case."""
    deviation = (2 * 10 ** (decibels / 10)) ** -0.5
    messages = generator.integers(2, size=(blocks, BLOCK))
    signals = modulate(np.array(list(map(encode, messages))))
    received = generator.normal(signals, deviation * (signals.size / messages.size) ** 0.5)
    guesses = {
        "uncoded": generator.normal(modulate(messages), deviation) < 0,
        "hard": np.array(list(map(decode, np.sign(received)))),
        "soft": np.array(list(map(decode, received))),
    }
    return {name: float(np.mean(guess != messages)) for name, guess in guesses.items()}


def plot(rates: list[dict[str, float]], path: Path) -> None:
    figure = Figure(layout="constrained")
    axes = figure.subplots()
    for name in rates[0]:
        axes.semilogy(DECIBELS, [row[name] or np.nan for row in rates], "o-", label=name)
    axes.set(xlabel="Signal to noise, Eb/N0 (dB)", ylabel="Bit error rate")
    axes.grid(alpha=0.3)
    axes.legend()
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path)


def send(message: str, flips: int, generator: np.random.Generator) -> tuple[str, str]:
    """Flip bits of a message. Return it as it arrives without the code, and with it."""
    bits = np.unpackbits(np.frombuffer(message.encode(), np.uint8))
    if flips > len(bits):
        raise tagger.InputError(f"the message has only {len(bits)} bits. Flip fewer than {flips}.")
    plain, coded = bits.copy(), encode(bits)
    for signal in plain, coded:
        signal[generator.choice(len(signal), flips, replace=False)] ^= 1
    damaged, corrected = (np.packbits(one).tobytes() for one in (plain, decode(modulate(coded))))
    return damaged.decode(errors="replace"), corrected.decode(errors="replace")


@click.command(cls=Application, context_settings={"show_default": True})
@click.argument("message", required=False)
@click.option("--flips", type=click.IntRange(0), default=4, help="Bits of MESSAGE to damage.")
@click.option("--blocks", type=click.IntRange(1), default=300, help="Of 1,000 bits, at each level.")
@click.option("--seed", type=click.IntRange(0), default=0)
@click.option("-o", "--output", type=OUTPUT_FILE, default=OUT / "convolutional.png")
def main(message: str | None, flips: int, blocks: int, seed: int, output: Path) -> None:
    """Damage MESSAGE and correct it. Without one, plot bit errors against noise."""
    generator = np.random.default_rng(seed)
    if message:
        click.echo("uncoded: {!r}\ndecoded: {!r}".format(*send(message, flips, generator)))
        return
    rates = [error_rates(decibels, blocks, generator) for decibels in DECIBELS]
    click.echo("Eb/N0, dB" + "".join(f"{name:>10}" for name in rates[0]))
    for decibels, row in zip(DECIBELS, rates, strict=True):
        click.echo(f"{decibels:9}" + "".join(f"{rate:10.1e}" for rate in row.values()))
    plot(rates, output)
    click.echo(f"Wrote {output}")


if __name__ == "__main__":
    main()
