"""The build setting that picks the optimisation level."""

OptInfo = provider("The optimisation level.", fields = ["level"])

_LEVELS = ["0", "classic", "2", "3"]

def _opt_flag_impl(ctx):
    if ctx.build_setting_value not in _LEVELS:
        fail("%s must be one of %s, not %r" % (ctx.label, ", ".join(_LEVELS), ctx.build_setting_value))
    return [OptInfo(level = ctx.build_setting_value)]

opt_flag = rule(_opt_flag_impl, build_setting = config.string(flag = True))
