using System;
using System.Threading;
using System.Threading.Tasks;

namespace Footing;

/// <summary>One world's methods. A handle holds only the name, so it outlasts connections and restarts.</summary>
public sealed partial class World
{
    private readonly FootingClient client;

    internal World(FootingClient client, string name, TimeSpan timeout) => (this.client, Name, Timeout) = (client, name, timeout);

    public string Name { get; }

    internal TimeSpan Timeout { get; }

    /// <summary>Streams the whole world, or a sphere. It is made again after a reconnection.</summary>
    public async Task<Subscription> SubscribeAsync(SubscribeRequest? keys = null, CancellationToken cancel = default)
    {
        var subscription = new Subscription(client.Router, Name, (keys ?? new()) with { });
        try
        {
            await client.Start(client.Router.Streams.Subscribe(subscription, Timeout), cancel).ConfigureAwait(false);
            return subscription;
        }
        catch (OperationCanceledException)
        {
            subscription.Dispose();
            throw;
        }
    }

    private Task<T> Call<T>(string method, WireMap? keys, Codec<T> result, CancellationToken cancel) =>
        client.Start(new Call<T>(method, Name, keys, result, Timeout), cancel);

    private Task<TResult> Gather<TRow, TResult>(string method, TRow row, Codec<TRow> rows, Codec<TResult> results)
        where TRow : struct, IWireRow
    {
        lock (client.Router.Gate) return client.Gatherer.Add(this, method, row, rows, results);
    }
}
