FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
# The image holds what the npm package holds, with its dependencies at the locked versions.
RUN npm pack --loglevel=error && tar -xzf skillog-*.tgz && cp package-lock.json package/
WORKDIR /source/package
RUN npm ci --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:22-bookworm-slim
COPY --from=build /source/package /opt/skillog
RUN ln -s /opt/skillog/bin/skillog.js /usr/local/bin/skillog && install -d -o node -g node /data
ENV NODE_ENV=production SKILLOG_HOST=0.0.0.0 SKILLOG_PORT=7400 SKILLOG_DATA=/data
# The user "node", by number so that Kubernetes can tell that it is not root.
USER 1000:1000
WORKDIR /data
VOLUME /data
EXPOSE 7400
# To use another port, set SKILLOG_PORT: this check cannot see a --port flag.
HEALTHCHECK --interval=5s --timeout=5s --start-period=5m \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.SKILLOG_PORT}/readyz`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["skillog"]
CMD ["serve"]
