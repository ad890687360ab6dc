"""Draws statements that hold one expression in the many ways in which people write code."""

# Each runs with the float tensors x and xs[0], and the integer tensors n and ns[0]. None has the
# operators of MIXED, or a call of round.
FLOATS = ["x", "xs[0]", "x.abs()", "(x + x)", "(-x)", "(x if xs else x)", "same(x)", "( x )"]
INTEGERS = ["n", "ns[0]", "-n", "n ** 2", "(n + n)", "(n if ns else n)", "same(n)", "(k := n)"]
INTEGERS += ["(n  # 整数\n    + n)", "same(\n    n,\n)", "\\\n    n", "{'键': n}['键']"]
MIXED = ["*", "/", ">"]
CONTEXTS = [
    "y = @",
    "y = @  # 注释 é",
    "y = -(@).astype('float32')",
    "y = (@)[0]",
    "y = [@ for _ in xs]",
    "y = same(value=@)",
    "y = (lambda: @)()",
    "label = '标签'; y = @; label += '。'",
    "y = same(\n    @,\n)",
    "y = (\n    # why\n    @\n)",
    "y = f'值 {(@).tolist()}'",
    'y = f"{(@).tolist()!r:>9} 个"',
    "y = @ if xs else None",
    "if xs: y = @",
    "for _ in xs:\n\ty = @",
]
# For a call, which needs no parentheses until an edit makes it looser.
TIGHT_CONTEXTS = ["y = -@", "y = @ ** 2", "y = 2 - @", "y = @[0]", "y = @.abs()", "y = x // @"]
HEADER = """import paddle as P

x, n = P.to_tensor([2.5, 0.5]), P.to_tensor([2, 3])
xs, ns = [x], [n]


def same(value):
    return value


"""


def _draw(random, contexts, expression):
    """Draws again until the two fit, as a line break does not within an f-string."""
    while True:
        context, text = random.choice(contexts), expression()
        statement = context.replace("@", text)
        is_in_text = "= f" in context and any(one in text for one in "\n'\\:")
        if not is_in_text and not (":=" in text and "for _ in xs]" in context):
            return statement + "\n"


def mixed_statement(random):
    """With one operator that has a float tensor on its left and an integer one on its right."""
    if random.random() < 0.15:
        return f"y = x.clone()\ny {random.choice('*/')}= {random.choice([*INTEGERS, 'n + n'])}\n"
    parts = (FLOATS, MIXED, INTEGERS)
    return _draw(random, CONTEXTS, lambda: " ".join(map(random.choice, parts)))


def rounding_statement(random):
    """With one call of round, of a tensor that has halves."""
    forms = ["P.round(x)", "x.round()", "P.round(x=x)", "P.round( (x) )"]
    return _draw(random, [*CONTEXTS, *TIGHT_CONTEXTS], lambda: random.choice(forms))


def saved(source, encoding, ending):
    cookie = "# coding: gbk\n" if encoding == "gbk" else ""
    return (cookie + source).replace("\n", ending).encode(encoding)
