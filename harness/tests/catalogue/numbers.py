import numpy as np
import paddle


def test_type_promotion():
    assert (paddle.full([1], 2.0) + paddle.full([1], 3, "int64")).item() == 5  # site


def test_type_promotion_cured():
    assert (paddle.full([1], 2.0) + paddle.full([1], 3, "int64").astype("float32")).item() == 5


def test_integer_divide():
    half = paddle.to_tensor(9).divide(paddle.to_tensor(2))  # site
    assert half.item() == 4


def test_integer_divide_cured():
    assert paddle.floor_divide(paddle.to_tensor(9), paddle.to_tensor(2)).item() == 4


def test_round_half():
    unaffected = paddle.round(paddle.to_tensor(1.5))
    rounded = paddle.round(paddle.to_tensor(-4.5))  # site
    assert [unaffected.item(), rounded.item()] == [2, -5]


def test_round_half_cured():
    x = paddle.to_tensor([1.5, -4.5])
    assert (paddle.sign(x) * paddle.floor(x.abs() + 0.5)).tolist() == [2, -5]


def test_cumsum_dtype():
    offsets = paddle.arange(3, dtype="int32").cumsum()  # site
    assert offsets.numpy().dtype == np.int32


def test_cumsum_dtype_cured():
    assert paddle.arange(3, dtype="int32").cumsum().astype("int32").numpy().dtype == np.int32


def test_matrix_norm():
    length = paddle.norm(paddle.eye(4), 2, (0, 1))  # site
    assert length.item() == 2


def test_matrix_norm_cured():
    assert paddle.linalg.vector_norm(paddle.eye(4), 2, (0, 1)).item() == 2


def test_nonzero_tuple():
    rows, columns = paddle.nonzero(paddle.eye(2), as_tuple=True)  # site
    assert paddle.concat([rows, columns], 1).tolist() == [[0, 0], [1, 1]]


def test_nonzero_tuple_cured():
    places = [index.unsqueeze(1) for index in paddle.nonzero(paddle.eye(2), as_tuple=True)]
    assert paddle.concat(places, 1).tolist() == [[0, 0], [1, 1]]


def test_shape_is_size():
    label = f"input {paddle.eye(2).shape}"  # site
    assert len(label) == len("input [2, 2]")


def test_shape_is_size_cured():
    assert f"input {list(paddle.eye(2).shape)}" == "input [2, 2]"


def test_size_is_no_int():
    count = paddle.eye(2).size  # site
    assert {int: "count"}.get(type(count)) == "count"


def test_size_is_no_int_cured():
    assert type(int(paddle.eye(2).size)) is int


def test_numpy_scalar_of_tensor():
    assert int(paddle.to_tensor([7])) == 7  # site


def test_numpy_scalar_of_tensor_cured():
    assert paddle.to_tensor([7]).item() == 7


def test_numpy_scalar():
    assert float(paddle.to_tensor([7.0]).numpy()) == 7  # site


def test_numpy_scalar_cured():
    assert paddle.to_tensor([7.0]).numpy().item() == 7
