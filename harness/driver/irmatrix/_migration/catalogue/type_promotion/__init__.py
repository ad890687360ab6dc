import ast
import re
from collections.abc import Iterator

from ...change import Change, Edit, Error, Since, Spot, apis


def edit(spot: Spot) -> Iterator[Edit]:
    """For a static graph. A replay finds the edit for an eager call by itself."""
    dtype = re.search(r"x: (\w+), y:", spot.error)
    for node in spot.nodes(ast.AST):
        if isinstance(node, ast.BinOp):
            left, right = node.left, node.right
        elif isinstance(node, ast.AugAssign):
            left, right = node.target, node.value
        elif isinstance(node, ast.Compare):
            left, right = node.left, node.comparators[0]
        else:
            continue
        if dtype and not any(isinstance(side, ast.Constant) for side in (left, right)):
            wanted = f"{left.id}.dtype" if isinstance(left, ast.Name) else f'"{dtype[1]}"'
            yield spot.replace(right, "{it}.astype({wanted})", wanted=wanted)


CHANGE = Change(
    Since("3.0"),
    summary="{paddle} no longer mixes an integer or bool tensor with a tensor of another dtype.",
    cure="Cast the right operand to the left one's dtype, as Paddle 2 did.",
    error=Error("Type promotion only support calculations between floating-point numbers"),
    events=["mixed dtypes"],
    edit=edit,
    apis=apis(
        "F.multi_margin_loss F.poisson_nll_loss Tensor.__add__ Tensor.__eq__ "
        "Tensor.__floordiv__ Tensor.__ge__ Tensor.__gt__ Tensor.__le__ Tensor.__lt__ "
        "Tensor.__mod__ Tensor.__mul__ Tensor.__ne__ Tensor.__pow__ Tensor.__sub__ "
        "Tensor.__truediv__ Tensor.cov linalg.cov nn.MultiMarginLoss nn.PoissonNLLLoss"
    ),
)
