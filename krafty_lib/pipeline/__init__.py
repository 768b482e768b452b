"""The stages of a refresh, one to a module and free of Prefect.

fetch -> load -> reconcile -> plan -> cluster -> store -> changes -> check -> publish -> report
"""
