# The daemon and its tools, serving the demo world by default. See docs/operating.md.
FROM docker.io/library/debian:bookworm-slim AS base
COPY configs/install-packages.sh /usr/local/sbin/install-packages

# For the Compose file's cluster.
FROM base AS etcd
RUN install-packages etcd-server && rm -rf /var/lib/apt/lists/* /var/cache/apt/*
USER 10001:10001
ENTRYPOINT ["etcd", "--data-dir", "/tmp/etcd"]

FROM base AS tools
RUN install-packages make
WORKDIR /src

# A stage of its own, so that packages are installed again only when their list changes.
FROM tools AS list
COPY Makefile ./
RUN make -s build-packages NEED=echo >/build-packages

FROM tools AS packages
COPY --from=list /build-packages /
RUN xargs install-packages </build-packages

FROM packages AS build
COPY Makefile ./
COPY protocol protocol
COPY clients/c clients/c
COPY server server
RUN make NEED=true CFLAGS=-O2 LDFLAGS=-s && install build/footing /usr/local/bin
# The packages that hold the libraries which the program links.
RUN objdump -p /usr/local/bin/footing | awk '$1 == "NEEDED" { print "*/" $2 }' >/libraries \
    && xargs dpkg-query --search </libraries >/owners \
    && cut -d: -f1 /owners | sort -u >/run-packages

FROM base
COPY --from=build /run-packages /usr/local/share/footing/packages
# A node of a cluster loads libcurl as it starts.
RUN xargs install-packages libcurl4 </usr/local/share/footing/packages \
    && rm -rf /var/lib/apt/lists/* /var/cache/apt/* \
    && useradd --uid 10001 --user-group --home-dir /var/lib/footing --shell /usr/sbin/nologin footing \
    && install -d -o footing -g footing /var/lib/footing
COPY --from=build /usr/local/bin/footing /usr/local/bin/
COPY configs/container /usr/local/bin/
COPY configs/demo.json /usr/local/share/footing/
COPY configs/town /usr/local/share/footing/town
# By number, so that Kubernetes can tell that it isn't root.
USER 10001:10001
VOLUME /var/lib/footing
EXPOSE 7400 7401
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["footing-health"]
ENTRYPOINT ["footing-start"]
CMD ["serve", "/usr/local/share/footing/demo.json"]
