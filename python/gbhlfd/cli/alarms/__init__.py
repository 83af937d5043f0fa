"""The parts of `gbhlfd watch`: sources become events, which outlets take at their own pace."""
