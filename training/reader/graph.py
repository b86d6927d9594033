"""The encoder as an ONNX graph that holds no weights, so that the package can build it with numpy alone."""

from typing import NamedTuple

from onnx import StringStringEntryProto, TensorProto, helper

_CONTRIB = "com.microsoft"


class Shape(NamedTuple):
    layers: int
    width: int
    heads: int
    epsilon: float
    outputs: int = 384
    """A vector for asking and one for answering, each for opening and for closing."""


def graph(shape: Shape) -> bytes:
    nodes, tensors = [], []

    def stored(name: str, *dimensions: int, type_: int = TensorProto.FLOAT) -> str:
        place = [StringStringEntryProto(key="location", value=name)]
        tensors.append(
            TensorProto(name=name, data_type=type_, dims=dimensions, data_location="EXTERNAL", external_data=place)
        )
        return name

    def apply(operator: str, *inputs: str, outputs: int = 1, **attributes: object) -> list[str]:
        names = [f"{len(nodes)}:{number}" for number in range(outputs)]
        nodes.append(helper.make_node(operator, inputs, names, **attributes))
        return names

    def linear(name: str, states: str, rows: int, columns: int) -> str:
        weight = stored(f"{name}.weight", columns, rows, type_=TensorProto.INT8)
        scales, bias = stored(f"{name}.weight.scales", rows), stored(f"{name}.bias", rows)
        (even,) = apply("Mul", states, stored(f"{name}.weight.inputs", columns))
        return apply("DynamicQuantizeMatMul", even, weight, scales, "", bias, domain=_CONTRIB)[0]

    def norm(name: str, states: str) -> str:
        parts = (stored(f"{name}.{part}", shape.width) for part in ("weight", "bias"))
        return apply("LayerNormalization", states, *parts, epsilon=shape.epsilon)[0]

    width, states = shape.width, norm("embedded", "embedded")
    for layer in range(shape.layers):
        stacked = linear(f"{layer}.attend", states, 3 * width, width)
        parts = apply("Split", stacked, outputs=3, axis=2, num_outputs=3)
        (attended,) = apply("MultiHeadAttention", *parts, domain=_CONTRIB, num_heads=shape.heads)
        states = norm(f"{layer}.merged", *apply("Add", states, linear(f"{layer}.merge", attended, width, width)))
        (wide,) = apply("Gelu", linear(f"{layer}.widen", states, 4 * width, width), domain=_CONTRIB)
        states = norm(f"{layer}.narrowed", *apply("Add", states, linear(f"{layer}.narrow", wide, width, 4 * width)))
    (product,) = apply("MatMul", states, stored("head.weight", width, shape.outputs))
    (heads,) = apply("Add", product, stored("head.bias", shape.outputs))

    ends = [
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, "tokens", size])]
        for name, size in (("embedded", width), (heads, shape.outputs))
    ]
    opsets = [helper.make_opsetid("", 18), helper.make_opsetid(_CONTRIB, 1)]
    model = helper.make_model(helper.make_graph(nodes, "reader", *ends, tensors), opset_imports=opsets, ir_version=8)
    return model.SerializeToString()
