using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;
using MessagePack;

namespace Footing;

/// <summary>A client of a daemon or a cluster, for any number of threads. Calls take effect in the order in which they
/// are made, and fail with a <see cref="FootingException"/>.</summary>
public sealed partial class FootingClient : IDisposable, IAsyncDisposable
{
    private FootingClient(FootingOptions options)
    {
        Router = new(options);
        Gatherer = new(Router);
    }

    /// <summary>While this is false, a lone daemon's calls fail at once.</summary>
    public bool IsConnected => Router.IsConnected;

    /// <summary>What the daemon said when the client last connected.</summary>
    public Hello Hello => Router.Hello;

    internal Router Router { get; }
    internal Gatherer Gatherer { get; }

    /// <summary>Connects and says hello, or fails with the reason. From then on the client reconnects by itself.</summary>
    public static async Task<FootingClient> ConnectAsync(FootingOptions? options = null)
    {
        var client = new FootingClient((options ?? new()).Checked());
        await client.Router.Start().ConfigureAwait(false);
        return client;
    }

    /// <summary>A handle, made without a call. Its calls have that time-out in place of the client's.</summary>
    public World World(string name, TimeSpan? timeout = null) =>
        new(this, name ?? throw new ArgumentNullException(nameof(name)),
            FootingOptions.CheckSpan(timeout ?? Router.Options.Timeout, nameof(timeout)));

    /// <summary>Any method by its name, also one that is newer than this client. Its result is made of dictionaries,
    /// arrays, strings, booleans, longs and doubles.</summary>
    public Task<object?> CallAsync(string method, Dictionary<string, object?> keys, CancellationToken cancel = default)
    {
        void Write(ref MessagePackWriter writer) => Codecs.Anything.Write(ref writer, keys);
        string? world = keys.GetValueOrDefault("world") as string;
        return Start(new Call<object?>(method, world, Write, Codecs.Anything, Router.Options.Timeout), cancel);
    }

    /// <summary>Sends the gathered rows now. Call it at the end of a tick.</summary>
    public void Flush()
    {
        lock (Router.Gate) Gatherer.Flush();
    }

    /// <summary>Closes at once: the calls in flight fail, and the subscriptions end. Bodies stay.</summary>
    public void Dispose()
    {
        lock (Router.Gate)
        {
            Router.Close();
            Gatherer.Flush();
        }
    }

    /// <summary>Sends the gathered rows, waits for the calls in flight, and closes.</summary>
    public async ValueTask DisposeAsync()
    {
        Task drained;
        lock (Router.Gate)
        {
            Gatherer.Flush();
            drained = Router.Drain();
        }
        await drained.ConfigureAwait(false);
        Dispose();
    }

    internal Task<T> Start<T>(Call<T> call, CancellationToken cancel)
    {
        if (cancel.IsCancellationRequested) return Task.FromCanceled<T>(cancel);
        var outcome = call.AsTask(cancel);
        lock (Router.Gate)
        {
            Gatherer.Flush();
            Router.Send(call);
        }
        return outcome;
    }

    private Task<T> Call<T>(string method, WireMap? keys, Codec<T> result, CancellationToken cancel) =>
        Start(new Call<T>(method, null, keys, result, Router.Options.Timeout), cancel);
}
