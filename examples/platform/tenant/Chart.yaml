apiVersion: v2
name: tenant
description: A team's namespace, with its quota, network policy, rights and Argo CD Application
version: 1.0.0
