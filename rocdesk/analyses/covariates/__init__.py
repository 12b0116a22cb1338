"""Does accuracy change with age or other traits?"""
