"""`silkline compare`"""

from silkline.cli import options, output


def compare(plot: options.Plot = None) -> None:
    """Set scripted circles beside both rope laws, with and without a blast."""
    from silkline.lab import compare as lab
    from silkline.lab import drawing

    options.check_outputs(plot)
    with output.working("Swinging"):
        curves = lab.curves()
    if plot:
        drawing.save(lab.plot_comparison(curves), plot)
        output.say(f"Wrote {plot}")
    output.print_table(
        [
            (
                curve.label,
                f"{curve.lengths.max():.2f} m",
                f"{curve.energies.min():.1f} to {curve.energies.max():.1f} J/kg",
            )
            for curve in curves
        ],
        header=("", "Longest", "Energy"),
    )
