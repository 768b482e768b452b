"""The stages of a refresh, one to a module and free of Prefect.

fetch -> load -> reconcile -> plan -> cluster -> store -> changes -> check -> publish -> report

A new release passes the gate as it is loaded, and production is fetched and loaded beside it.
"""
