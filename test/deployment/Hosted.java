import java.util.Map;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.UnsupportedCallbackException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerExtensionsValidatorCallback;
import org.apache.kafka.common.security.oauthbearer.internals.unsecured.OAuthBearerUnsecuredValidatorCallbackHandler;
import org.apache.kafka.server.policy.CreateTopicPolicy;

/** Plugins that give a test's broker the rules of a hosted Kafka. */
public class Hosted {
  /** Allows messages of 8 MiB, or of 2 MiB in a topic whose name starts with "small". Refuses "banned" topics. */
  public static class TopicPolicy implements CreateTopicPolicy {
    @Override
    public void validate(RequestMetadata request) {
      if (request.topic().startsWith("banned")) throw new PolicyViolationException("Ask the platform team");
      long limit = (request.topic().startsWith("small") ? 2 : 8) * 1024 * 1024;
      if (Long.parseLong(request.configs().getOrDefault("max.message.bytes", "0")) > limit) {
        throw new PolicyViolationException("max.message.bytes may be at most " + limit);
      }
    }

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
  }

  /** Kafka's own check of an unsigned token's expiry and scope, which also demands the extension logicalCluster=main. */
  public static class TokenValidator extends OAuthBearerUnsecuredValidatorCallbackHandler {
    @Override
    public void handle(Callback[] callbacks) throws UnsupportedCallbackException {
      super.handle(callbacks);
      if (callbacks[0] instanceof OAuthBearerExtensionsValidatorCallback check
          && !"main".equals(check.inputExtensions().map().get("logicalCluster"))) {
        check.error("logicalCluster", "no such cluster");
      }
    }
  }
}
