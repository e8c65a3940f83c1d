# No master: 24 like containers, each of which counts the primes in its own range.
apiVersion: bobbin.dev/v1alpha1
kind: Application
metadata:
  name: primes
spec:
  queue: root.research
  requests:
  - name: ranges
    count: 24
    template:
      spec:
        containers:
        - name: sieve
          image: busybox
          command: [awk, -v, part=$(BOBBIN_INDEX)]
          args:
          - |
            BEGIN {
              for (n = part * 40000; n < (part + 1) * 40000; n++) {
                for (d = 2; d * d <= n && n % d; d++) {}
                if (n > 1 && d * d > n) primes++
              }
              print primes, "primes in range", part
            }
          resources:
            requests: {cpu: 1, memory: 64Mi}
