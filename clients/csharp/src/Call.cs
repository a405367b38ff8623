using System;
using System.Buffers;
using System.Threading;
using System.Threading.Tasks;
using MessagePack;

namespace Footing;

internal delegate void KeysWriter(ref MessagePackWriter writer);

/// <summary>One call, from its keys to its outcome. Only Decode runs without the client's lock.</summary>
internal abstract class Call
{
    private Timer? timer;

    protected Call(string method, string? world, KeysWriter keys, TimeSpan timeout)
    {
        (Method, World, Timeout) = (method, world, timeout);
        var buffer = new ArrayBufferWriter<byte>();
        var writer = new MessagePackWriter(buffer);
        writer.Write(method);
        writer.WriteArrayHeader(1);
        keys(ref writer);
        writer.Flush();
        Bytes = buffer.WrittenMemory;
    }

    public string Method { get; }
    public string? World { get; }
    public TimeSpan Timeout { get; }
    /// <summary>What follows the msgid.</summary>
    public ReadOnlyMemory<byte> Bytes { get; }
    /// <summary>Where it is in flight, or null.</summary>
    public Connection? Connection { get; set; }
    /// <summary>In a cluster, what sends it again if it didn't run.</summary>
    public Route? Route { get; set; }
    public Action? OnOver { get; set; }
    public bool IsOver { get; private set; }

    public abstract void Decode(ref MessagePackReader reader);

    /// <summary>Starts its time-out.</summary>
    public void Arm(object gate) => timer ??= new Timer(_ => { lock (gate) Expire(); }, null, Timeout, TimeSpan.Zero);

    /// <summary>Ends it with that error, or else with its decoded result.</summary>
    public void Settle(FootingException? error)
    {
        if (IsOver)
        {
            if (error is null) TakeLate();
            return;
        }
        if (Route?.Keeps(this, error) == true) return;
        IsOver = true;
        timer?.Dispose();
        Finish(error);
        OnOver?.Invoke();
    }

    protected abstract void Finish(FootingException? error);

    protected abstract void TakeLate();

    private void Expire()
    {
        double ms = Timeout.TotalMilliseconds;
        Settle(Connection is null
            ? new FootingException(ErrorCode.Unavailable, $"no node took {Method} for the world \"{World}\" in {ms} ms")
            : new FootingException(ErrorCode.Timeout, $"{Connection.Address}: no answer to {Method} in {ms} ms", mayHaveRun: true));
    }
}

internal sealed class Call<T>(string method, string? world, KeysWriter keys, Codec<T> codec, TimeSpan timeout)
    : Call(method, world, keys, timeout)
{
    private T result = default!;

    public Call(string method, string? world, WireMap? keys, Codec<T> codec, TimeSpan timeout)
        : this(method, world, (ref MessagePackWriter w) => Keys.Write(ref w, keys, world), codec, timeout) { }

    /// <summary>It runs before the next message is looked at.</summary>
    public Action<T, FootingException?>? OnOutcome { get; set; }
    /// <summary>Takes a result that came after the time-out.</summary>
    public Action<T>? OnLate { get; set; }

    public override void Decode(ref MessagePackReader reader) => result = codec.Read(ref reader);

    /// <summary>Cancelling ends only the wait: the call still runs.</summary>
    public Task<T> AsTask(CancellationToken cancel = default)
    {
        var outcome = new TaskCompletionSource<T>(TaskCreationOptions.RunContinuationsAsynchronously);
        var registration = cancel.Register(() => outcome.TrySetCanceled(cancel));
        OnOutcome += (value, error) =>
        {
            registration.Dispose();
            _ = error is null ? outcome.TrySetResult(value) : outcome.TrySetException(error);
        };
        return outcome.Task;
    }

    protected override void Finish(FootingException? error) => OnOutcome?.Invoke(result, error);

    protected override void TakeLate() => OnLate?.Invoke(result);
}
