{{- include "bobbin.files" (list $ "files/{rbac,webhook,policy}/*.yaml" dict) }}
