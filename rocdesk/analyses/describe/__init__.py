"""Who was in the study?"""
