# The least that an installation needs, with the project in a ConfigMap of your own:
#   kubectl create configmap shop-project --from-file=sluice.yaml --from-file=marts/
#   kubectl create secret generic shop --from-file=postgres-url --from-file=token
image:
  repository: example/sluice
project:
  existingConfigMap: shop-project
kafka:
  bootstrapServers: kafka:9092
postgres:
  url: {name: shop, key: postgres-url}
token: {name: shop, key: token}
