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


def test_where_of_condition():
    (places,) = paddle.where(paddle.arange(3) > 0)  # site
    assert places.tolist() == [[1], [2]]


def test_where_of_condition_cured():
    assert paddle.where(paddle.arange(3) > 0)[0].unsqueeze(1).tolist() == [[1], [2]]


READINGS = [4.0, float("nan"), 6.0]


def test_extreme_of_nan():
    assert paddle.to_tensor(READINGS).max().item() == 6  # site


def test_extreme_of_nan_cured():
    x = paddle.to_tensor(READINGS)
    assert paddle.where(x.isnan(), -float("inf"), x).max().item() == 6


def test_maximum_of_nan():
    floored = paddle.maximum(paddle.to_tensor(READINGS), paddle.full([3], 5.0))  # site
    assert floored.tolist() == [5, 5, 6]


def test_maximum_of_nan_cured():
    assert paddle.fmax(paddle.to_tensor(READINGS), paddle.full([3], 5.0)).tolist() == [5, 5, 6]


def test_clip_of_integers():
    assert paddle.arange(4).clip(0, 2.0).numpy().dtype == np.int64  # site


def test_clip_of_integers_cured():
    assert paddle.arange(4).clip(0, 2).numpy().dtype == np.int64


def test_vsplit_indices():
    first, second = paddle.vsplit(paddle.eye(5), [2, 3])  # site
    assert [len(first), len(second)] == [2, 3]


def test_vsplit_indices_cured():
    assert [len(part) for part in paddle.split(paddle.eye(5), [2, 3])] == [2, 3]


def test_shape_dtype():
    sizes = paddle.shape(paddle.eye(2))  # site
    assert sizes.numpy().dtype == np.int32


def test_shape_dtype_cured():
    assert paddle.shape(paddle.eye(2)).astype("int32").numpy().dtype == np.int32


def test_quantile_dtype():
    assert paddle.quantile(paddle.eye(2), 0.5).numpy().dtype == np.float64  # site


def test_quantile_dtype_cured():
    assert paddle.quantile(paddle.eye(2), 0.5).astype("float64").numpy().dtype == np.float64


def test_matrix_rank_dtype():
    assert paddle.linalg.matrix_rank(paddle.eye(2)).numpy().dtype == np.int32  # site


def test_matrix_rank_dtype_cured():
    assert paddle.linalg.matrix_rank(paddle.eye(2)).astype("int32").numpy().dtype == np.int32


def test_numpy_product():
    assert np.product(paddle.eye(3).shape) == 9  # site


def test_numpy_product_cured():
    assert np.prod(paddle.eye(3).shape) == 9 == np.cumprod([3, 3])[-1]


def test_numpy_mat():
    assert np.mat([[2]]).I == 0.5  # site


def test_numpy_mat_cured():
    assert np.asmatrix([[2]]).I == 0.5
