package dev.sluice.reporter.store;

import dev.sluice.settings.S3Settings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.NoSuchUploadException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** A bucket. No other class names the SDK, so a reporter without a bucket never loads it. */
final class S3Store implements Store, AutoCloseable {
    /** The least that S3 takes. Its 10,000 parts then hold 48 GiB. */
    static final int PART_BYTES = 5 << 20;

    private static final int FIRST_READ_BYTES = 64 * 1024;
    private static final int RANGE_NOT_SATISFIABLE = 416;

    private final S3Client client;
    private final String bucket;

    private interface Call<T> {
        T make() throws IOException;
    }

    /** Credentials, region and mode are all given, so that the SDK never asks the machine or its cloud for them. */
    S3Store(S3Settings settings) {
        S3ClientBuilder builder = S3Client.builder()
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create(
                        settings.accessKeyId(), settings.secretKey().read())))
                .region(Region.of(settings.region()))
                .defaultsMode(DefaultsMode.STANDARD)
                .overrideConfiguration(
                        all -> all.defaultProfileFile(ProfileFile.aggregator().build()))
                .httpClientBuilder(UrlConnectionHttpClient.builder()
                        .socketTimeout(Duration.ofMinutes(2))
                        .proxyConfiguration(proxy -> proxy.useEnvironmentVariablesValues(false)))
                // Many servers other than Amazon's know neither its newer checksums nor its chunked bodies.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .serviceConfiguration(s3 -> s3.chunkedEncodingEnabled(false));
        settings.endpoint().ifPresent(url -> builder.endpointOverride(url).forcePathStyle(true));
        client = builder.build();
        bucket = settings.bucket();
    }

    @Override
    public void put(String key, InputStream content) {
        call(Keys.key(key), () -> {
            byte[] part = content.readNBytes(FIRST_READ_BYTES);
            int length = part.length;
            if (length == FIRST_READ_BYTES) {
                part = Arrays.copyOf(part, PART_BYTES);
                length += content.readNBytes(part, length, PART_BYTES - length);
            }
            return length < PART_BYTES
                    ? client.putObject(put -> put.bucket(bucket).key(key), body(part, length))
                    : putInParts(key, part, content);
        });
    }

    private Object putInParts(String key, byte[] part, InputStream rest) throws IOException {
        String upload = client.createMultipartUpload(
                        start -> start.bucket(bucket).key(key))
                .uploadId();
        try {
            List<CompletedPart> parts = new ArrayList<>();
            for (int length = PART_BYTES; length > 0; length = rest.readNBytes(part, 0, PART_BYTES)) {
                int number = parts.size() + 1;
                String tag = client.uploadPart(
                                put -> put.bucket(bucket)
                                        .key(key)
                                        .uploadId(upload)
                                        .partNumber(number),
                                body(part, length))
                        .eTag();
                parts.add(CompletedPart.builder().partNumber(number).eTag(tag).build());
            }
            return client.completeMultipartUpload(
                    end -> end.bucket(bucket).key(key).uploadId(upload).multipartUpload(all -> all.parts(parts)));
        } catch (IOException | RuntimeException e) {
            try {
                abort(key, upload);
            } catch (SdkException second) {
                e.addSuppressed(second);
            }
            throw e;
        }
    }

    @Override
    public InputStream read(String key, long from, long length) {
        long last = from + Math.min(length, Long.MAX_VALUE - from) - 1;
        return call(Keys.key(key), () -> {
            try {
                if (length == 0) {
                    client.headObject(head -> head.bucket(bucket).key(key));
                    return InputStream.nullInputStream();
                }
                return client.getObject(get -> get.bucket(bucket).key(key).range("bytes=" + from + "-" + last));
            } catch (NoSuchKeyException e) {
                throw new NoSuchFileException(key);
            } catch (S3Exception e) {
                if (e.statusCode() == RANGE_NOT_SATISFIABLE) {
                    return InputStream.nullInputStream();
                }
                throw e;
            }
        });
    }

    @Override
    public void removeAll(String prefix) {
        call(Keys.prefix(prefix), () -> {
            client.listMultipartUploadsPaginator(list -> list.bucket(bucket).prefix(prefix))
                    .uploads()
                    .forEach(upload -> abort(upload.key(), upload.uploadId()));
            // One by one, since servers disagree on the checksum that a bulk delete needs.
            client.listObjectsV2Paginator(list -> list.bucket(bucket).prefix(prefix))
                    .contents()
                    .forEach(object ->
                            client.deleteObject(delete -> delete.bucket(bucket).key(object.key())));
            return prefix;
        });
    }

    @Override
    public void close() {
        client.close();
    }

    private void abort(String key, String upload) {
        try {
            client.abortMultipartUpload(abort -> abort.bucket(bucket).key(key).uploadId(upload));
        } catch (NoSuchUploadException gone) {
            // Another reporter was quicker.
        }
    }

    /** The SDK's own bodies would copy the bytes. */
    private static RequestBody body(byte[] bytes, int length) {
        return RequestBody.fromContentProvider(
                () -> new ByteArrayInputStream(bytes, 0, length), length, "application/octet-stream");
    }

    private <T> T call(String key, Call<T> call) {
        try {
            return call.make();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (SdkException e) {
            throw new UncheckedIOException(
                    new IOException("s3: bucket " + bucket + ", " + key + ": " + e.getMessage(), e));
        }
    }
}
