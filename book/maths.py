"""A Sphinx extension that typesets maths as SVG, so that a page loads nothing from elsewhere."""

import re
from html import escape
from xml.etree.ElementTree import tostring

import ziamath
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator

SIZE = 18  # pixels, which matches the text
ziamath.config.precision = 2


def typeset(latex: str, inline: bool) -> str:
    latex = re.sub(r"(?<=[\[(])-\d+", r"{\g<0>}", latex)  # or a sign is spaced as a subtraction
    formula = ziamath.Latex(latex, size=SIZE, inline=inline, color="currentColor")
    picture = formula.svgxml()
    _, top, _, height = map(float, picture.attrib["viewBox"].split())
    picture.set("style", f"vertical-align: {-top - height:.1f}px")  # onto the text's baseline
    drawing = tostring(picture, encoding="unicode") + "&NoBreak;"  # keeps a full stop on its line
    return f'<span class="formula" role="img" aria-label="{escape(latex)}">{drawing}</span>'


def visit_inline(writer: HTML5Translator, node: nodes.math) -> None:
    writer.body.append(typeset(node.astext(), inline=True))
    raise nodes.SkipNode


def visit_block(writer: HTML5Translator, node: nodes.math_block) -> None:
    """The parts between wide spaces are drawn apart, so that a narrow screen can wrap them."""
    parts = [typeset(part, inline=False) for part in node.astext().split(r"\qquad")]
    writer.body.append(f'<span class="equations">{"".join(parts)}</span>')
    raise nodes.SkipNode


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("svg", (visit_inline, None), (visit_block, None))
